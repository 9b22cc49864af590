/* A *track* is the trace of one thread's state: a run of bytes whose older part is in a file on
 * disk, and whose newest part is in a block of the spool.
 *
 * An event is a byte of flags, the fields that they announce, the gap since the last event's end,
 * and its duration. All are varints; those that may be negative are zigzagged. */
#pragma once

#include "base/digits.h"
#include "model/spool.h"

/* In a job's folder, a link to the folder that holds the tracks' files. */
#define WEIR_TRACKS_LINK "tracks"

enum {
    WEIR_TRACK_CALL = 1,   /* see weir_track_call */
    WEIR_TRACK_OBJECT = 2, /* the change in the name's address */
    WEIR_TRACK_SIZE = 4,
    WEIR_TRACK_OFFSET = 8,    /* its distance from where the last event left off */
    WEIR_TRACK_ENCLOSED = 16, /* which of the two contexts it belongs to */
    /* Not an event: a thread's id follows, and the state starts again from zeros. */
    WEIR_TRACK_RESTART = 32,
};

enum { WEIR_TRACK_ROOM = 16 << 10, WEIR_TRACK_LONGEST_EVENT = 80 };

struct weir_track_context {
    uint64_t call, object, size, offset;
};

/* What the next event is told apart from. A call and those beneath it take turns, and each is most
 * like the last of its own kind. */
struct weir_track_state {
    struct weir_track_context contexts[2];
    uint64_t end; /* in steps: see weir_track_shift */
};

/* A kill may fall between any two stores. Bytes count once `length` covers them, and the buffer
 * is used again only once `flushed` says that the file has them. */
struct weir_track {
    struct weir_block block;
    uint32_t number; /* among the image's tracks */
    int32_t tid;     /* of the latest event; 0 during an update, which a handler may jump out of */
    uint64_t length, flushed;
    struct weir_track_state state;
    uint8_t bytes[WEIR_TRACK_ROOM];
};

enum { WEIR_TRACK_NAME_LONGEST = sizeof "/" WEIR_TRACKS_LINK "/" + 3UL * WEIR_DIGITS_LONGEST + 2 };

/* Writes the path of a track's file within the job's folder. */
static inline void weir_track_name(const struct weir_image *image, const struct weir_track *track,
                                   char *path)
{
    path = weir_digits_write((uint32_t)image->pid, stpcpy(path, WEIR_TRACKS_LINK "/"));
    path = weir_digits_write(image->start, stpcpy(path, "-"));
    weir_digits_write(track->number, stpcpy(path, "-"));
}

/* A step is so many doublings of a tick, and lasts at most 32 ns unless a tick does. */
static inline unsigned weir_track_shift(uint64_t ticks_per_second)
{
    return 63 - (unsigned)__builtin_clzll(ticks_per_second / (1000000000 / 32) | 1);
}

enum { WEIR_TRACK_ID_BITS = 16, WEIR_TRACK_DIRECTION_BITS = 2 };

static inline uint64_t weir_track_call(uint32_t id, enum weir_direction direction,
                                       uint32_t enclosing)
{
    return ((uint64_t)enclosing << WEIR_TRACK_ID_BITS | id) << WEIR_TRACK_DIRECTION_BITS |
           direction;
}

/* Where an event leaves off. With no offset it stays -1, so that the next costs nothing. */
static inline uint64_t weir_track_next_offset(int64_t offset, int64_t size)
{
    return (uint64_t)offset + ((offset | size) < 0 ? 0 : (uint64_t)size);
}

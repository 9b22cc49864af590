/* Decodes a track, which is untrusted, in a fixed amount of memory. */
#pragma once

#include "model/track.h"

struct weir_track_reader {
    const struct weir_track *track;
    int fd;                  /* of its file, or -1 */
    uint64_t length, loaded; /* bytes of the track: all, and those that have been in `window` */
    const uint8_t *at, *end;
    struct weir_track_state state;
    /* The latest event, which ends at `state.end`. */
    const struct weir_track_context *event;
    uint64_t start, offset;
    uint32_t tid;
    bool is_damaged;
    uint8_t window[4 * WEIR_TRACK_ROOM + WEIR_TRACK_LONGEST_EVENT];
};

void weir_track_reader_start(struct weir_track_reader *reader, const struct weir_track *track,
                             int fd);

/* Tops the window up. Returns whether it holds anything. */
bool weir_track_reader_load(struct weir_track_reader *reader);

/* At most ten bytes are read, which the window's margin allows for. */
static inline uint64_t weir_track_take(const uint8_t **at)
{
    uint64_t number = *(*at)++;
    if (__builtin_expect(number < 0x80, 1))
        return number;
    number &= 0x7f;
    for (unsigned shift = 7; shift < 64 && (*at)[-1] & 0x80; shift += 7)
        number |= (uint64_t)(*(*at)++ & 0x7f) << shift;
    return number;
}

static inline uint64_t weir_track_take_signed(const uint8_t **at)
{
    uint64_t number = weir_track_take(at);
    return number >> 1 ^ -(number & 1);
}

/* Moves to the next event. Returns false at the end, or at damage. */
static inline bool weir_track_reader_next(struct weir_track_reader *reader)
{
    if (reader->end - reader->at < WEIR_TRACK_LONGEST_EVENT && !weir_track_reader_load(reader))
        return false;
    const uint8_t *at = reader->at;
    uint8_t flags = *at++;
    if (flags == WEIR_TRACK_RESTART) {
        reader->tid = (uint32_t)weir_track_take(&at);
        reader->state = (struct weir_track_state){0};
        flags = *at++;
    }
    struct weir_track_context *event = &reader->state.contexts[!!(flags & WEIR_TRACK_ENCLOSED)];
    if (flags & WEIR_TRACK_CALL)
        event->call = weir_track_take(&at);
    if (flags & WEIR_TRACK_OBJECT)
        event->object += weir_track_take_signed(&at);
    if (flags & WEIR_TRACK_SIZE)
        event->size = weir_track_take_signed(&at);
    reader->offset = event->offset + (flags & WEIR_TRACK_OFFSET ? weir_track_take_signed(&at) : 0);
    event->offset = weir_track_next_offset((int64_t)reader->offset, (int64_t)event->size);
    reader->start = reader->state.end + weir_track_take_signed(&at);
    reader->state.end = reader->start + weir_track_take(&at);
    reader->event = event;
    reader->at = at;
    if (flags < WEIR_TRACK_RESTART && at <= reader->end && reader->tid)
        return true;
    reader->is_damaged = true;
    return false;
}

/* Joins a track's file and its buffer into one run of bytes. */
#include "collect/track_reader.h"

#include <unistd.h>

void weir_track_reader_start(struct weir_track_reader *reader, const struct weir_track *track,
                             int fd)
{
    memset(reader, 0, offsetof(struct weir_track_reader, window));
    reader->track = track;
    reader->fd = fd;
    reader->length = track->length;
    reader->at = reader->end = reader->window;
}

/* The file comes first: a process that still runs may have used its buffer again. */
static size_t fetch(const struct weir_track_reader *reader, uint8_t *place, size_t room)
{
    const struct weir_track *track = reader->track;
    size_t size = reader->length - reader->loaded < room ? reader->length - reader->loaded : room;
    ssize_t got = pread(reader->fd, place, size, (off_t)reader->loaded);
    if (got > 0)
        return (size_t)got;
    if (reader->loaded < track->flushed || reader->length - track->flushed > WEIR_TRACK_ROOM)
        return 0;
    memcpy(place, track->bytes + (reader->loaded - track->flushed), size);
    return size;
}

bool weir_track_reader_load(struct weir_track_reader *reader)
{
    const size_t room = sizeof reader->window - WEIR_TRACK_LONGEST_EVENT;
    size_t held = (size_t)(reader->end - reader->at);
    memmove(reader->window, reader->at, held);
    while (!reader->is_damaged && reader->loaded < reader->length && held < room) {
        size_t got = fetch(reader, reader->window + held, room - held);
        reader->is_damaged = got == 0;
        reader->loaded += got;
        held += got;
    }
    reader->at = reader->window;
    reader->end = reader->window + held;
    return held > 0;
}

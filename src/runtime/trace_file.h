/* Makes tracks, and empties them into their files. */
#pragma once

#include "model/track.h"

#pragma GCC visibility push(hidden)

void weir_tracks_start(const char *job_folder);

/* The thread's track, with room for an event that began at `since`. If there can be none, the
 * process stops tracing, and this gives NULL. */
struct weir_track *weir_track_with_room(struct weir_thread *thread, uint64_t since);

#pragma GCC visibility pop

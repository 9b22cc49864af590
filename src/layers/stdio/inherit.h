/* Streams that a process had open when it was forked. */
#pragma once

#include "layers/stdio/stream.h"

/* glibc's list of open streams, which it exports for fork and exit. */
extern void _IO_list_lock(void), _IO_list_unlock(void);
extern void *_IO_iter_begin(void), *_IO_iter_end(void), *_IO_iter_next(void *);
extern FILE *_IO_iter_file(void *);

#pragma GCC visibility push(hidden)

bool weir_stream_has_moved_since_fork(const FILE *file);

/* Gives, once, where an inherited stream's cursors were at the fork. */
void weir_stream_inherit(const FILE *file, char *marks[WEIR_DIRECTIONS]);

#pragma GCC visibility pop

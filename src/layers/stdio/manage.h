/* Stream calls that move no data of their own. */
#pragma once

#include "layers/stdio/stream.h"

#pragma GCC visibility push(hidden)

enum weir_stream_action {
    WEIR_STREAM_OPEN,
    WEIR_STREAM_CLOSE, /* freopen too */
    WEIR_STREAM_SEEK,
    WEIR_STREAM_FLUSH,
    WEIR_STREAM_ADJUST, /* moves the cursors and no data, as setvbuf does */
};

struct weir_manage {
    struct weir_call call;
    FILE *file;
    const char *path, *mode;
    int fd;
    enum weir_stream_action action;
    bool exclusive;
    struct weir_grip grip; /* with no cell if the stream is not followed */
};

bool weir_manage_begin(struct weir_manage *event);

void weir_stdio_open(struct weir_manage *event, intptr_t result);
void weir_stdio_fdopen(struct weir_manage *event, intptr_t result);
void weir_stdio_close(struct weir_manage *event, intptr_t result);
void weir_stdio_seek(struct weir_manage *event, intptr_t result);
void weir_stdio_flush(struct weir_manage *event, intptr_t result);
void weir_stdio_adjust(struct weir_manage *event, intptr_t result);
void weir_stdio_unget(struct weir_manage *event, intptr_t result);
void weir_stdio_fileno(struct weir_manage *event, intptr_t result);

/* flockfile and its kin, which bracket inline calls in threaded programs. */
struct weir_latch {
    struct weir_call call;
    FILE *file;
};

void weir_latch_begin(struct weir_latch *event);
void weir_stdio_latched(struct weir_latch *event, intptr_t result);

#pragma GCC visibility pop

/* POSIX asynchronous I/O, and the kernel's own, which libaio reaches through syscall(2). */
#pragma once

#include "layers/async/request.h"

#include <aio.h>

#pragma GCC visibility push(hidden)

/* A call on one control block, or on a list of them. */
struct weir_aio {
    struct weir_call call;
    struct aiocb *block;
    struct aiocb *const *list;
    uintptr_t last; /* the last block that it submitted, which may be gone when it returns */
    int count;
    int operation; /* LIO_READ or LIO_WRITE; O_SYNC or O_DSYNC; for a list, its mode */
    bool submits, syncs, for_files;
};

bool weir_aio_begin(struct weir_aio *event);
void weir_aio_submitted(struct weir_aio *event, intptr_t result);
void weir_aio_waited(struct weir_aio *event, intptr_t result);
void weir_aio_asked(struct weir_aio *event, intptr_t result);

struct weir_raw;

bool weir_kernel_aio_begin(struct weir_raw *event);
void weir_kernel_aio_end(struct weir_raw *event, intptr_t result);

#pragma GCC visibility pop

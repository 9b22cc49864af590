/* Follows the requests of nonblocking MPI-IO to their end, for the bytes that a read really moved
 * and the time spent waiting. */
#pragma once

#include "layers/mpiio/file.h"

#pragma GCC visibility push(hidden)

/* A call that may end some of `count` requests. Fields that the function lacks are NULL. */
struct weir_completion {
    struct weir_call call;
    int count;
    const void *requests;
    void *statuses;
    const int *flag, *index, *ended, *indices;
    bool polls, frees;
    struct weir_watch_list *watched;
};

/* `read` has no name if the request is a write's. */
void weir_requests_add(struct weir_thread *thread, weir_handle request,
                       struct weir_pending_read *read);

bool weir_completion_begin(struct weir_completion *event);
void weir_mpi_completion(struct weir_completion *event, intptr_t result);

#pragma GCC visibility pop

/* Threads that work side by side, share one lock, and stop at the first failure. */
#pragma once

#include "weir/log.h"

#include <pthread.h>

enum { WEIR_MOST_THREADS = 256 };

/* Does one piece of the work, if any is left. It is called, and returns, with the lock held. */
typedef enum weir_step weir_chore(void *context, struct weir_error *error);

struct weir_crew {
    pthread_mutex_t lock; /* start from PTHREAD_MUTEX_INITIALIZER */
    size_t size;
    weir_chore *chore;
    void *context;
    bool has_ended, has_failed;
    struct weir_error failure;
};

/* Repeats the chore until none is left. The caller is one of the threads. */
bool weir_crew_run(struct weir_crew *crew, weir_chore *chore, void *context,
                   struct weir_error *error);

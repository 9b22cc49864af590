/* OpenSHMEM's events. Its calls share the guard and the sites of MPI's. */
#pragma once

#include "layers/mpi/session.h"

#pragma GCC visibility push(hidden)

void weir_shmem_started(struct weir_session *event, intptr_t result);
void weir_shmem_started_threads(struct weir_session *event, intptr_t result);

struct weir_shmem_exit {
    struct weir_call call;
};

bool weir_shmem_exit_begin(struct weir_shmem_exit *event);
void weir_shmem_exited(struct weir_shmem_exit *event, intptr_t result);

/* A put, a get or an atomic operation. */
struct weir_access {
    struct weir_call call;
    size_t count;
    int pe;
    uint8_t width; /* of an element */
    uint8_t gives; /* operands sent for each element */
    bool takes;
};

bool weir_access_begin(struct weir_access *event);
void weir_shmem_accessed(struct weir_access *event, intptr_t result);

enum weir_shmem_shape {
    WEIR_SHMEM_BROADCAST,
    WEIR_SHMEM_REDUCE,
    WEIR_SHMEM_COLLECT,
    WEIR_SHMEM_COLLECT_EQUAL,
    WEIR_SHMEM_ALL_TO_ALL,
};

/* A collective that moves data, over a team or an active set. */
struct weir_gathering {
    struct weir_call call;
    size_t count;
    void *team;
    int first, log_stride, members;
    int root; /* by its place among the members */
    enum weir_shmem_shape shape;
    uint8_t width;
};

bool weir_gathering_begin(struct weir_gathering *event);
void weir_shmem_set_gathered(struct weir_gathering *event, intptr_t result);
void weir_shmem_team_gathered(struct weir_gathering *event, intptr_t result);

#pragma GCC visibility pop

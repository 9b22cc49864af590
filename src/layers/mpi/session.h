/* MPI's start and end. */
#pragma once

#include "layers/mpi/guard.h"

#pragma GCC visibility push(hidden)

struct weir_session {
    struct weir_call call;
    weir_handle *session;
    int level;
    bool starting, ending, aborting;
    bool makes_world;
};

bool weir_session_begin(struct weir_session *event);
void weir_mpi_session(struct weir_session *event, intptr_t result);
void weir_mpi_initialised(struct weir_session *event, intptr_t result);
void weir_mpi_session_made(struct weir_session *event, intptr_t result);
void weir_mpi_controlled(struct weir_session *event, intptr_t result);

/* Gives a group of all ranks, which the caller must free. */
bool weir_mpi_world_group(weir_handle *group);

#pragma GCC visibility pop

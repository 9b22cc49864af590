/* What the programs that test MPI's calls have in common. */
#pragma once

#include "cases.h"
#include "check.h"

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

static int rank, ranks;
static int out[4096], in[4096];

/* Only the case that needs threads asks for them, since they slow both libraries down. */
static inline void start_mpi(const char *name)
{
    int wanted = name && strcmp(name, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
        got;
    MPI_Init_thread(NULL, NULL, wanted, &got);
    CHECK(got >= wanted);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    out[0] = in[0] = 0;
}

static inline MPI_Comm reversed_world(void)
{
    MPI_Comm comm;
    MPI_Comm_split(WORLD, 0, -rank, &comm);
    return comm;
}

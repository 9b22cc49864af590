/* The processes of one MPI_COMM_WORLD, or of one launch without MPI. Each is a step of its job. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct weir_world {
    int32_t first, size; /* of its ranks in the log */
    uint64_t start, end;
};

/* Gives each world the lowest range of ranks that is free when it starts, so that those which ran
 * in turn share. They come in order of starting. Returns the ranks in all; -1 if memory ran out. */
int32_t weir_worlds_place(struct weir_world *worlds, size_t count);

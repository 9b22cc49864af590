/* Which interface a function with call sites belongs to. */
#pragma once

#include <string.h>

enum weir_api { WEIR_API_MPI, WEIR_API_SHMEM, WEIR_API_FILES };

static inline enum weir_api weir_api_of(const char *function)
{
    if (strncmp(function, "MPI_", strlen("MPI_")) == 0)
        return WEIR_API_MPI;
    return strncmp(function, "shmem", strlen("shmem")) == 0 || strcmp(function, "start_pes") == 0
               ? WEIR_API_SHMEM
               : WEIR_API_FILES;
}

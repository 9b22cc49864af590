/* Packing and unpacking, which use a datatype and move nothing between processes. */
#pragma once

#include "layers/mpi/guard.h"

#pragma GCC visibility push(hidden)

struct weir_packing {
    struct weir_call call;
    int64_t count;
    weir_handle type;
};

bool weir_packing_begin(struct weir_packing *event);
void weir_mpi_packed(struct weir_packing *event, intptr_t result);

#pragma GCC visibility pop

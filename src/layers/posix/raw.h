/* Calls of syscall(2). Most data moved this way is left to the audit, but the tables must stay
 * true. */
#pragma once

#include "layers/posix/transfer.h"

#pragma GCC visibility push(hidden)

struct weir_raw {
    struct weir_call call;
    long number, first, second, third, fourth;
    /* For io_submit and io_getevents. */
    long noted;
    bool for_files;
    struct weir_copy copy;
};

bool weir_raw_begin(struct weir_raw *event);
void weir_posix_raw(struct weir_raw *event, intptr_t result);

#pragma GCC visibility pop

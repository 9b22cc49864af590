/* Leaves in the spool what a reader needs to turn the address of a call into world ranks. */
#pragma once

#include "layers/mpi/abi.h"

#pragma GCC visibility push(hidden)

/* Gives the seats of the communicators that MPI starts with, once the process knows its rank. */
void weir_seats_start(void);

/* Fills in a seat, making one if `seat` is NULL. Gives it, or NULL if memory has run out. */
struct weir_seat *weir_seat_take(struct weir_seat *seat, struct weir_seat place);

#pragma GCC visibility pop

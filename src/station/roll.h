/* The roll call at MPI_Finalize, which settles who gathers. A rank that is unprofiled or dead would
 * never answer a collective call, so stations find each other among their parts instead. */
#pragma once

#include "station/parts.h"

/* When a station starts; and when it ends, in case it never answered. */
bool weir_roll_enter(const struct weir_parts *parts, const struct weir_kinship *kinship);
void weir_roll_leave(const struct weir_parts *parts, const struct weir_kinship *kinship);

/* Waits for the others, and writes the ranks that speak for them all to `fd`. It writes none if
 * some station is late. Every station that gets the ranks gets the same. */
void weir_roll_answer(const struct weir_parts *parts, const struct weir_kinship *kinship,
                      int32_t rank, int fd);

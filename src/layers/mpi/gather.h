/* Brings the logs of a launch's stations together at MPI_Finalize, so that one host writes. If
 * anything is amiss, nothing is gathered and each station leaves its part. */
#pragma once

#pragma GCC visibility push(hidden)

/* Before MPI_Init, and after it has succeeded. */
void weir_gather_enlist(void);
void weir_gather_arm(void);

#pragma GCC visibility pop

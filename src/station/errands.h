/* What a keeper does for the rank that speaks for its station at MPI_Finalize. */
#pragma once

#include "collect/ledger.h"

void weir_errand_run(struct weir_folder *folder, const struct weir_errand *errand);

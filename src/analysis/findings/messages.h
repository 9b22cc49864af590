/* What the rules about messages share. */
#pragma once

#include "analysis/findings/rule.h"

/* A call that takes longer than this, its bytes aside, is waiting for a peer. */
#define WEIR_SLOW_MESSAGE_SECONDS 25e-6

/* What contiguous bytes cost however they are sent. */
#define WEIR_MESSAGE_BYTES_PER_SECOND 5e9

static inline bool weir_rank_communicates(const struct weir_rank *rank)
{
    return rank->has_process || rank->mpi_seconds > 0;
}

/* The time that the busiest rank spends on passing data. Cheaper messages can save no more, since
 * what the others spend beyond it is waiting. */
double weir_study_exchange_seconds(const struct weir_study *study);

/* The costliest call site that neither starts nor ends the library, or NULL. */
const char *weir_study_chief_site(const struct weir_study *study);

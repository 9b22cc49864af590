/* What the rules about messages share. */
#include "analysis/findings/messages.h"

#include <math.h>
#include <string.h>

double weir_study_exchange_seconds(const struct weir_study *study)
{
    double least = INFINITY;
    for (size_t i = 0; i < study->ranks.each.count; i++) {
        const struct weir_rank *rank = &study->ranks.each.items[i];
        /* AutoPerf has no sites, and does not time the start of MPI. */
        double seconds = study->summary.call_count ? rank->exchange.seconds : rank->mpi_seconds;
        /* But it does time the calls that MPI-IO makes. */
        seconds = fmin(seconds, study->summary.wall_seconds - weir_rank_seconds(study, rank));
        if (weir_rank_communicates(rank))
            least = fmin(least, fmin(seconds, rank->mpi_seconds));
    }
    return isfinite(least) ? least : 0;
}

const char *weir_study_chief_site(const struct weir_study *study)
{
    const char *ending = NULL;
    for (size_t i = 0; i < study->summary.call_count; i++) {
        const struct weir_summary_call *call = &study->summary.calls[i];
        if (strstr(call->function, "inalize"))
            ending = ending ? ending : call->site;
        else if (!weir_call_starts_library(call->function))
            return ending && call->seconds < study->summary.calls[0].seconds / 10 ? ending
                                                                                  : call->site;
    }
    return ending;
}

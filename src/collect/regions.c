/* Ends the intervals of regions that a process died in, or left by exec. */
#include "collect/harvest.h"
#include "model/region.h"

void weir_harvest_region(const struct weir_harvest *harvest, const struct weir_view *view,
                         const struct weir_cell *cell, struct weir_share *share,
                         union weir_value *values)
{
    const struct weir_thread *thread = weir_view_follow(view, cell->owner, WEIR_BLOCK_THREAD);
    values[REGION_UNFINISHED].integer = cell->slots[CELL_REGION_F_UNFINISHED_TIMESTAMP] > 0;
    if (!thread || !values[REGION_UNFINISHED].integer)
        return;
    share->in_call = thread->mpi.call || thread->system.call;
    for (int work = 0; work < WEIR_REGION_WORKS; work++) {
        uint64_t before = cell->own_order.latest[work], after = weir_region_work(thread, work);
        values[REGION_F_IO + work].real +=
            weir_harvest_seconds(harvest, weir_later(after, before) - before);
    }
}

static double span(double from, double to)
{
    return to > from ? to - from : 0;
}

void weir_share_end_region(const struct weir_harvest *harvest, const struct weir_share *share,
                           union weir_value *values)
{
    const struct weir_digest *digest = &harvest->digests.items[share->digest];
    if (!values[REGION_UNFINISHED].integer)
        return;
    double end = weir_share_end(harvest, share);
    double elapsed = span(values[REGION_F_UNFINISHED_TIMESTAMP].real, end);
    double stuck = span(weir_harvest_timestamp(harvest, digest->call_since), end);
    values[REGION_F_ELAPSED].real += elapsed;
    if (share->in_call && (digest->call_is_io || digest->call_is_mpi))
        values[digest->call_is_io ? REGION_F_IO : REGION_F_MPI].real +=
            stuck < elapsed ? stuck : elapsed;
}

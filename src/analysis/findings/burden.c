/* Picks one rank's part out of its own records, of rows of detail, and of Darshan's shared ones. */
#include "analysis/findings/burden.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

struct reading {
    struct weir_inquiry *inquiry;
    struct weir_burden *burden;
    double *others;     /* the bytes of each of the study's ranks */
    double own, common; /* the rank's bytes, and what any other may have moved besides */
};

static bool is_system(const struct weir_use *use)
{
    return use->layer == WEIR_LAYER_POSIX || use->layer == WEIR_LAYER_STDIO;
}

static void charge(struct reading *reading, const struct weir_use *use, double of_bytes,
                   double of_time)
{
    const struct weir_series *series = weir_series_of(reading->inquiry, use->id);
    if (!series)
        return;
    struct weir_part_of_series *part =
        &reading->burden->parts[series - reading->inquiry->catalog.each.items];
    double seconds =
        (fmax(use->seconds[WEIR_READ], 0) + fmax(use->seconds[WEIR_WRITE], 0)) * of_time;
    double bytes = fmax((double)weir_both_ways(use->bytes), 0) * of_bytes;
    if (use->layer == WEIR_LAYER_MPIIO)
        part->mpiio_bytes += bytes;
    if (use->layer == (use->marks & WEIR_MARK_NETCDF ? WEIR_LAYER_NETCDF : WEIR_LAYER_HDF5))
        part->library_seconds += seconds;
    if (!is_system(use))
        return;
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        part->bytes[way] += fmax((double)use->bytes[way], 0) * of_bytes;
    part->seconds += seconds;
    reading->own += bytes;
    if (seconds > part->costliest_seconds) {
        part->costliest = use->id;
        part->costliest_seconds = seconds;
    }
}

/* Such a record tells only of its slowest rank. If that rank's bytes explain most of the variance,
 * no other rank is like it. */
static void take_shared(struct reading *reading, const struct weir_use *use, double bytes)
{
    double ranks = (double)reading->inquiry->study->summary.ranks, mean = bytes / ranks;
    double seconds = weir_tasks_total(use->seconds),
           slowest = fmin((double)use->slowest_bytes, bytes);
    /* In 2.x the slowest rank may be known only for the layer above. */
    if (use->slowest_rank != reading->burden->rank || slowest <= 0 || seconds <= 0) {
        charge(reading, use, 1 / ranks, 1 / ranks);
        reading->common += is_system(use) ? mean : 0;
        return;
    }
    charge(reading, use, slowest / bytes, fmin(fmax(use->slowest_seconds, 0) / seconds, 1));
    bool is_alone = slowest > bytes / 2 ||
                    (use->bytes_variance > 0 &&
                     (slowest - mean) * (slowest - mean) > 0.6 * (ranks - 1) * use->bytes_variance);
    if (is_system(use))
        reading->common += is_alone ? (bytes - slowest) / (ranks - 1) : slowest;
}

static bool take_use(const struct weir_use *use, void *context, struct weir_error *error)
{
    (void)error;
    struct reading *reading = context;
    const struct weir_study *study = reading->inquiry->study;
    double bytes = fmax((double)weir_both_ways(use->bytes), 0);
    if (use->marks & WEIR_MARK_LEFT_OUT || bytes <= 0)
        return true;
    size_t number = weir_index_find(&study->ranks.numbers, (uint64_t)use->rank);
    if (use->rank == reading->burden->rank)
        charge(reading, use, 1, 1);
    else if (use->rank == WEIR_ALL_RANKS && !weir_origin_details_shared(study->log))
        take_shared(reading, use, bytes);
    else if (use->rank >= 0 && number != WEIR_ABSENT && is_system(use))
        reading->others[number] += bytes;
    return true;
}

static bool take_detail(const struct weir_use *use, void *context, struct weir_error *error)
{
    return !(use->marks & WEIR_MARK_SHARED << use->layer) || take_use(use, context, error);
}

bool weir_burden_read(struct weir_inquiry *inquiry, struct weir_burden *burden,
                      struct weir_error *error)
{
    struct weir_study *study = inquiry->study;
    struct reading reading = {inquiry, burden,
                              .others = calloc(study->ranks.each.count, sizeof(double))};
    burden->parts = calloc(inquiry->catalog.each.count, sizeof *burden->parts);
    if (!burden->parts || !reading.others) {
        free(reading.others);
        weir_fail_memory(error);
        return false;
    }
    bool is_read =
        weir_uses_visit(study->log, &study->marks, WEIR_RECORDS, take_use, &reading, error) &&
        (!weir_origin_details_shared(study->log) ||
         weir_uses_visit(study->log, &study->marks, WEIR_DETAIL, take_detail, &reading, error));
    double next = 0;
    for (size_t i = 0; i < study->ranks.each.count; i++)
        next = fmax(next, reading.others[i]);
    burden->lead = reading.own - next - reading.common;
    free(reading.others);
    return is_read;
}

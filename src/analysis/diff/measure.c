/* Reduces one run to the items and totals that are compared. */
#include "analysis/call_totals.h"
#include "analysis/diff/comparison.h"
#include "analysis/regions.h"
#include "base/amount.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

const struct weir_total_name weir_total_names[WEIR_TOTALS] = {
    {"time", "Wall time", WEIR_MEASURE_SECONDS},
    {"io-time", "In I/O, worst rank or process", WEIR_MEASURE_SECONDS},
    {"mpi-time", "In MPI, mean rank", WEIR_MEASURE_SECONDS},
    {"file-bytes", "Bytes read and written", WEIR_MEASURE_BYTES},
    {"file-calls", "Reads, writes and opens", WEIR_MEASURE_CALLS},
    {"message-bytes", "Bytes sent", WEIR_MEASURE_BYTES},
    {"messages", "MPI calls that passed data", WEIR_MEASURE_CALLS},
};

struct weir_item *weir_comparison_add(struct weir_comparison *comparison, enum weir_aspect aspect,
                                      enum weir_side side, const char *name,
                                      const double amounts[WEIR_MEASURES])
{
    struct weir_item *item = weir_vector_add(&comparison->aspects[aspect].each, 1);
    if (!item)
        return NULL;
    item->name = name;
    item->is_in[side] = true;
    memcpy(item->amounts[side], amounts, sizeof item->amounts[side]);
    return item;
}

static bool measure_layers(struct weir_comparison *comparison, enum weir_side side)
{
    static const char *const tasks[WEIR_TASKS] = {"reads", "writes", "opens and other metadata"};
    const struct weir_summary *summary = comparison->summaries[side];
    for (size_t i = 0; i < summary->layer_count; i++) {
        const struct weir_summary_layer *layer = &summary->layers[i];
        /* The others lie on these, and would count twice. */
        bool is_lowest = !strcmp(layer->name, "POSIX") || !strcmp(layer->name, "STDIO") ||
                         !strcmp(layer->name, "DAOS");
        for (enum weir_task task = 0; task < WEIR_TASKS; task++) {
            bool moves = task != WEIR_TASK_METADATA;
            double bytes = moves ? (double)layer->bytes[task] : 0;
            double calls = (double)(moves ? layer->calls[task] : layer->opens);
            if (is_lowest) {
                comparison->totals[WEIR_TOTAL_FILE_BYTES][side] += fmax(bytes, 0);
                comparison->totals[WEIR_TOTAL_FILE_CALLS][side] += fmax(calls, 0);
            }
            if ((calls > 0 || layer->seconds[task] > 0) &&
                !weir_comparison_add(
                    comparison, WEIR_ASPECT_LAYERS, side,
                    weir_prose_text(&comparison->prose, "%s %s", layer->name, tasks[task]),
                    (double[]){layer->seconds[task], bytes, calls}))
                return false;
        }
    }
    return true;
}

static bool add_calls(struct weir_comparison *comparison, struct weir_call_totals *totals,
                      enum weir_side side)
{
    size_t count = weir_call_totals_sort(totals);
    for (const struct weir_call_total *total = totals->each.items; count--; total++) {
        double sent = (double)(total->bytes >= 0 ? total->bytes : total->sent);
        for (size_t i = 0; i < total->size_count && !strstr(total->name, "MPI_File_"); i++)
            comparison->totals[WEIR_TOTAL_MESSAGES][side] += (double)total->sizes[i];
        if (!strstr(total->name, "MPI_File_"))
            comparison->totals[WEIR_TOTAL_MESSAGE_BYTES][side] += fmax(sent, 0);
        double bytes = fmax(sent, 0) + fmax((double)total->received, 0);
        if (!weir_comparison_add(comparison, WEIR_ASPECT_CALLS, side, total->name,
                                 (double[]){total->seconds, bytes, (double)total->calls}))
            return false;
    }
    return true;
}

static bool measure_calls(struct weir_comparison *comparison, const struct weir_log *log,
                          enum weir_side side, struct weir_error *error)
{
    struct weir_call_totals totals = {0};
    bool is_done = weir_call_totals_read_functions(&totals, log, &comparison->prose, error) &&
                   (add_calls(comparison, &totals, side) || weir_fail_memory(error));
    weir_call_totals_free(&totals);
    return is_done;
}

static bool measure_regions(struct weir_comparison *comparison, const struct weir_log *log,
                            enum weir_side side, struct weir_error *error)
{
    struct weir_regions regions = {0};
    bool is_done = weir_regions_read(log, &regions, error);
    for (size_t i = 0; is_done && i < regions.branches.count; i++) {
        const struct weir_branch *branch = &regions.branches.items[i];
        int64_t calls = 0;
        for (size_t rank = 0; rank < branch->ranks; rank++)
            weir_add_count(&calls, regions.shares.items[branch->first + rank].calls);
        is_done = weir_comparison_add(comparison, WEIR_ASPECT_REGIONS, side, branch->name,
                                      (double[]){branch->seconds, 0, (double)calls}) ||
                  weir_fail_memory(error);
    }
    weir_regions_free(&regions);
    return is_done;
}

bool weir_comparison_measure(struct weir_comparison *comparison, const struct weir_log *log,
                             enum weir_side side, struct weir_error *error)
{
    const struct weir_summary *summary = comparison->summaries[side];
    double mpi = summary->split.is_known ? summary->split.mean[WEIR_PART_MPI] : WEIR_UNKNOWN;
    comparison->totals[WEIR_TOTAL_TIME][side] = summary->wall_seconds;
    comparison->totals[WEIR_TOTAL_IO_TIME][side] = summary->io.slowest_seconds;
    comparison->totals[WEIR_TOTAL_MPI_TIME][side] = mpi;
    if (!measure_layers(comparison, side))
        return weir_fail_memory(error);
    if (!measure_calls(comparison, log, side, error))
        return false;
    if (mpi < 0)
        comparison->totals[WEIR_TOTAL_MESSAGES][side] =
            comparison->totals[WEIR_TOTAL_MESSAGE_BYTES][side] = WEIR_UNKNOWN;
    return measure_regions(comparison, log, side, error) &&
           weir_comparison_measure_files(comparison, log, side, error);
}

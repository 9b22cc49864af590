/* --perf: darshan-parser's estimate of a layer's time and bandwidth, from its slowest rank. */
#include "cli/dump.h"
#include "cli/dump_layer.h"

#include "base/index.h"
#include "base/vector.h"

#include <inttypes.h>
#include <stdlib.h>

/* A rank's time in the records that are its own. */
struct load {
    int64_t rank;
    double time, meta_time, transfer_time;
};

struct perf {
    struct weir_dump *dump;
    struct weir_layer layer;
    int64_t bytes;
    double shared_time;
    bool has_rows, lacks_time; /* some record's time is unknown */
    struct weir_index ranks;
    WEIR_VECTOR(struct load) loads; /* for each of the ranks */
};

static void add_time(struct perf *perf, double *sum, double time)
{
    if (time == WEIR_UNKNOWN)
        perf->lacks_time = true;
    else
        *sum += time;
}

static bool add_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct perf *perf = context;
    const union weir_value *values = weir_cursor_values(row);
    int64_t rank = weir_cursor_rank(row);
    perf->bytes = weir_add_known(perf->has_rows ? perf->bytes : WEIR_UNKNOWN,
                                 weir_layer_bytes(&perf->layer, values));
    perf->has_rows = true;
    if (rank == WEIR_ALL_RANKS) {
        add_time(perf, &perf->shared_time, values[perf->layer.slowest.time].real);
        return true;
    }
    struct load *load = weir_index_item(&perf->ranks, &perf->loads, (uint64_t)rank, NULL);
    if (!load)
        return weir_dump_no_memory(perf->dump, error);
    load->rank = rank;
    add_time(perf, &load->time, weir_layer_time(&perf->layer, values));
    add_time(perf, &load->meta_time, values[perf->layer.meta_time].real);
    add_time(perf, &load->transfer_time, weir_layer_transfer_time(&perf->layer, values));
    return true;
}

static struct load find_slowest(const struct perf *perf)
{
    struct load slowest = {0};
    for (size_t i = 0; i < perf->loads.count; i++) {
        const struct load *load = &perf->loads.items[i];
        if (load->time > slowest.time || (load->time == slowest.time && load->rank < slowest.rank))
            slowest = *load;
    }
    return slowest;
}

static void print_estimate(const struct perf *perf, struct weir_text *out)
{
    struct load slowest = find_slowest(perf);
    double time = perf->lacks_time ? WEIR_UNKNOWN : slowest.time + perf->shared_time;
    double rate = time == 0 ? 0 : (double)perf->bytes / (1 << 20) / time;
    weir_text_print(out,
                    "\n# total_bytes: %" PRId64 "\n"
                    "# unique files: slowest_rank_io_time: %f\n"
                    "# unique files: slowest_rank_meta_only_time: %f\n"
                    "# unique files: slowest_rank_rw_only_time: %f\n"
                    "# unique files: slowest_rank: %" PRId64 "\n"
                    "# shared files: time_by_slowest: %f\n"
                    "# agg_time_by_slowest: %f # seconds\n"
                    "# agg_perf_by_slowest: %f # MiB/s\n",
                    perf->bytes, slowest.time, slowest.meta_time, slowest.transfer_time,
                    slowest.rank, perf->shared_time, time,
                    perf->lacks_time || perf->bytes == WEIR_UNKNOWN ? WEIR_UNKNOWN : rate);
}

bool weir_dump_perf(struct weir_dump *dump, const struct weir_section *section,
                    struct weir_error *error)
{
    struct perf perf = {.dump = dump};
    if (!weir_layer_find(section, &perf.layer))
        return true;
    bool is_read = weir_section_visit(section, WEIR_RECORDS, add_row, &perf, error);
    if (is_read)
        print_estimate(&perf, &dump->out);
    weir_index_free(&perf.ranks);
    free(perf.loads.items);
    return is_read;
}

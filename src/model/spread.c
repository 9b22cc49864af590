/* The fastest and slowest rank of a shared file, and the variance over its ranks. */
#include "model/record.h"

static union weir_value value_of(const struct weir_record *record, const char *name)
{
    int index = weir_module_find(record->module, name);
    return index < 0 ? (union weir_value){0} : record->values[index];
}

static void store(struct weir_record *record, const char *name, union weir_value value)
{
    int index = weir_module_find(record->module, name);
    if (index >= 0)
        record->values[index] = value;
}

/* Welford's update, which stays accurate when the ranks hardly differ. */
static void add_sample(double sample, int64_t count, double *mean, double *squares)
{
    double distance = sample - *mean;
    *mean += distance / (double)count;
    *squares += distance * (sample - *mean);
}

void weir_spread_add(struct weir_spread *spread, const struct weir_record *record)
{
    struct weir_rank_load load = {
        .rank = record->rank,
        .bytes = value_of(record, "BYTES_READ").integer + value_of(record, "BYTES_WRITTEN").integer,
        .time = value_of(record, "F_READ_TIME").real + value_of(record, "F_WRITE_TIME").real +
                value_of(record, "F_META_TIME").real,
    };
    if (spread->ranks == 0 || load.time < spread->fastest.time)
        spread->fastest = load;
    if (spread->ranks == 0 || load.time > spread->slowest.time)
        spread->slowest = load;
    spread->ranks++;
    add_sample(load.time, spread->ranks, &spread->mean_time, &spread->squares_time);
    add_sample((double)load.bytes, spread->ranks, &spread->mean_bytes, &spread->squares_bytes);
}

void weir_spread_store(const struct weir_spread *spread, struct weir_record *record)
{
    double ranks = (double)spread->ranks;
    store(record, "FASTEST_RANK", (union weir_value){.integer = spread->fastest.rank});
    store(record, "FASTEST_RANK_BYTES", (union weir_value){.integer = spread->fastest.bytes});
    store(record, "F_FASTEST_RANK_TIME", (union weir_value){.real = spread->fastest.time});
    store(record, "SLOWEST_RANK", (union weir_value){.integer = spread->slowest.rank});
    store(record, "SLOWEST_RANK_BYTES", (union weir_value){.integer = spread->slowest.bytes});
    store(record, "F_SLOWEST_RANK_TIME", (union weir_value){.real = spread->slowest.time});
    store(record, "F_VARIANCE_RANK_TIME", (union weir_value){.real = spread->squares_time / ranks});
    store(record, "F_VARIANCE_RANK_BYTES",
          (union weir_value){.real = spread->squares_bytes / ranks});
}

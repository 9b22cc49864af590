/* The fastest and slowest rank of a shared file, and the variance over its ranks. */
#include "model/record.h"

#include <math.h>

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

static struct weir_rank_load load_of(const struct weir_record *record)
{
    struct weir_rank_load load = {
        .rank = record->rank,
        .time = value_of(record, "F_READ_TIME").real + value_of(record, "F_WRITE_TIME").real +
                value_of(record, "F_META_TIME").real,
    };
    __builtin_add_overflow(value_of(record, "BYTES_READ").integer,
                           value_of(record, "BYTES_WRITTEN").integer, &load.bytes);
    return load;
}

/* Welford's update for a group of samples, which stays accurate when the ranks hardly differ. */
static void add_group(double sum, double variance, double count, double all, double *mean,
                      double *squares)
{
    double distance = sum / count - *mean;
    *mean += distance * count / all;
    *squares += count * (distance * (sum / count - *mean) + (variance < 0 ? NAN : variance));
}

struct group {
    int64_t ranks;
    struct weir_rank_load total, fastest, slowest;
    double time_variance, bytes_variance;
};

static void add(struct weir_spread *spread, const struct group *group)
{
    if (spread->ranks == 0 || group->fastest.time < spread->fastest.time)
        spread->fastest = group->fastest;
    if (spread->ranks == 0 || group->slowest.time > spread->slowest.time)
        spread->slowest = group->slowest;
    spread->ranks += group->ranks;
    double count = (double)group->ranks, all = (double)spread->ranks;
    add_group(group->total.time, group->time_variance, count, all, &spread->mean_time,
              &spread->squares_time);
    add_group((double)group->total.bytes, group->bytes_variance, count, all, &spread->mean_bytes,
              &spread->squares_bytes);
}

void weir_spread_add(struct weir_spread *spread, const struct weir_record *record)
{
    struct weir_rank_load load = load_of(record);
    add(spread, &(struct group){1, load, load, load, 0, 0});
}

void weir_spread_join(struct weir_spread *spread, const struct weir_record *record, int64_t ranks)
{
    struct group group = {
        .ranks = ranks,
        .total = load_of(record),
        .fastest = {value_of(record, "FASTEST_RANK").integer,
                    value_of(record, "FASTEST_RANK_BYTES").integer,
                    value_of(record, "F_FASTEST_RANK_TIME").real},
        .slowest = {value_of(record, "SLOWEST_RANK").integer,
                    value_of(record, "SLOWEST_RANK_BYTES").integer,
                    value_of(record, "F_SLOWEST_RANK_TIME").real},
        .time_variance = value_of(record, "F_VARIANCE_RANK_TIME").real,
        .bytes_variance = value_of(record, "F_VARIANCE_RANK_BYTES").real,
    };
    add(spread, &group);
}

/* One group of unknown variance makes the whole unknown. */
static union weir_value variance_of(double squares, int64_t ranks)
{
    return (union weir_value){.real = isnan(squares) ? WEIR_UNKNOWN : squares / (double)ranks};
}

void weir_spread_store(const struct weir_spread *spread, struct weir_record *record)
{
    store(record, "FASTEST_RANK", (union weir_value){.integer = spread->fastest.rank});
    store(record, "FASTEST_RANK_BYTES", (union weir_value){.integer = spread->fastest.bytes});
    store(record, "F_FASTEST_RANK_TIME", (union weir_value){.real = spread->fastest.time});
    store(record, "SLOWEST_RANK", (union weir_value){.integer = spread->slowest.rank});
    store(record, "SLOWEST_RANK_BYTES", (union weir_value){.integer = spread->slowest.bytes});
    store(record, "F_SLOWEST_RANK_TIME", (union weir_value){.real = spread->slowest.time});
    store(record, "F_VARIANCE_RANK_TIME", variance_of(spread->squares_time, spread->ranks));
    store(record, "F_VARIANCE_RANK_BYTES", variance_of(spread->squares_bytes, spread->ranks));
}

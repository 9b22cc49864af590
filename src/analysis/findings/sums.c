/* Reads the records of the lower layers in one shape, and adds them up. */
#include "analysis/findings/series.h"
#include "analysis/scan.h"

#include <math.h>

enum { COMMON_SIZES = 4 };

struct row {
    struct weir_sums sums;
    int64_t common_size[COMMON_SIZES], common_count[COMMON_SIZES];
    double slowest_seconds;
    int64_t fastest_bytes;
    enum weir_level level;
    int64_t ranks;
    bool is_version2;
    weir_sums_visitor *visit;
    void *context;
};

#define SUM(counter, member) WEIR_FIELD(counter, row, sums.member)
#define WAY(counter, member, way) WEIR_FIELD(counter, row, sums.member[way])
#define BOTH(start, member)                                                                        \
    WAY(start "READS", member, WEIR_READ), WAY(start "WRITES", member, WEIR_WRITE)
#define BIN(start, end, bin)                                                                       \
    SUM("SIZE_READ_" start end, sizes[WEIR_READ][bin]),                                            \
        SUM("SIZE_WRITE_" start end, sizes[WEIR_WRITE][bin])
#define BINS(start)                                                                                \
    BIN(start, "0_100", 0), BIN(start, "100_1K", 1), BIN(start, "1K_10K", 2),                      \
        BIN(start, "10K_100K", 3), BIN(start, "100K_1M", 4), BIN(start, "1M_4M", 5),               \
        BIN(start, "4M_10M", 6), BIN(start, "10M_100M", 7), BIN(start, "100M_1G", 8),              \
        BIN(start, "1G_PLUS", 9)
#define COMMON(number)                                                                             \
    WEIR_FIELD("ACCESS" #number "_ACCESS", row, common_size[(number)-1]),                          \
        WEIR_FIELD("ACCESS" #number "_COUNT", row, common_count[(number)-1])
#define TRAFFIC                                                                                    \
    SUM("BYTES_READ", bytes[WEIR_READ]), SUM("BYTES_WRITTEN", bytes[WEIR_WRITE]),                  \
        SUM("F_READ_TIME", seconds[WEIR_TASK_READ]),                                               \
        SUM("F_WRITE_TIME", seconds[WEIR_TASK_WRITE]),                                             \
        SUM("F_META_TIME", seconds[WEIR_TASK_METADATA]),                                           \
        WEIR_FIELD("F_SLOWEST_RANK_TIME", row, slowest_seconds)
#define POSITIONED                                                                                 \
    TRAFFIC, BOTH("", calls), SUM("OPENS", opens), SUM("SEEKS", seeks),                            \
        SUM("MAX_BYTE_READ", extent[WEIR_READ]), SUM("MAX_BYTE_WRITTEN", extent[WEIR_WRITE])

static const struct weir_field mpiio[] = {
    TRAFFIC,
    SUM("INDEP_OPENS", opens),
    SUM("COLL_OPENS", opens),
    SUM("SYNCS", syncs),
    SUM("VIEWS", views),
    BOTH("INDEP_", calls),
    BOTH("COLL_", calls),
    BOTH("SPLIT_", calls),
    BOTH("NB_", calls),
    BOTH("INDEP_", independent),
    BOTH("COLL_", collective),
    BOTH("SPLIT_", collective),
    BOTH("NB_", nonblocking),
    BINS("AGG_"),
    {0},
};

static const struct weir_field posix[] = {
    POSITIONED,
    SUM("FILENOS", duplicates),
    SUM("DUPS", duplicates),
    SUM("STATS", stats),
    WEIR_FIELD("FASTEST_RANK_BYTES", row, fastest_bytes),
    SUM("FSYNCS", syncs),
    SUM("FDSYNCS", syncs),
    SUM("FILE_NOT_ALIGNED", unaligned),
    SUM("FILE_ALIGNMENT", alignment),
    BOTH("SEQ_", sequential),
    BOTH("CONSEC_", consecutive),
    BINS(""),
    COMMON(1),
    COMMON(2),
    COMMON(3),
    COMMON(4),
    {0},
};

static const struct weir_field stdio[] = {
    POSITIONED, SUM("FDOPENS", duplicates), SUM("FLUSHES", flushes), {0}};

static const struct weir_field meta[] = {
    SUM("READDIRS", inquiries),
    SUM("LOOKUPS", inquiries),
    SUM("LOCKS", inquiries),
    SUM("UNLINKS", changes),
    SUM("TRUNCATES", changes),
    SUM("MKDIRS", changes),
    SUM("LINKS", changes),
    SUM("SETATTRS", changes),
    SUM("FAILURES", failures),
    SUM("F_TIME", seconds[WEIR_TASK_METADATA]),
    {0},
};

static const struct weir_field text[] = {
    SUM("BYTES", bytes[WEIR_WRITE]),
    SUM("PRINTED_BYTES", printed),
    SUM("F_TIME", seconds[WEIR_TASK_WRITE]),
    {0},
};

static const struct source {
    const char *module, *prefix;
    const struct weir_field *fields;
} sources[WEIR_LEVELS_OF_SERIES] = {
    {"MPI-IO", "MPIIO_", mpiio}, {"POSIX", "POSIX_", posix}, {"STDIO", "STDIO_", stdio},
    {"META", "META_", meta},     {"TEXT", "TEXT_", text},
};

void weir_sums_add(struct weir_sums *sums, const struct weir_sums *record)
{
    for (size_t at = 0; at < offsetof(struct weir_sums, seconds); at += sizeof(int64_t))
        weir_add_count((int64_t *)((char *)sums + at),
                       *(const int64_t *)((const char *)record + at));
    for (int task = 0; task < WEIR_TASKS; task++)
        weir_add_seconds(&sums->seconds[task], record->seconds[task]);
    if (record->alignment > sums->alignment)
        sums->alignment = record->alignment;
    sums->lacks_bytes |= record->lacks_bytes;
}

double weir_sums_wall(const struct weir_sums *sums, double seconds)
{
    double total = weir_tasks_total(sums->seconds);
    return total > 0 && seconds > 0 ? fmin(seconds / total, 1) * sums->wall : 0;
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    const struct row *row = context;
    struct weir_sums record = row->sums;
    int64_t rank = weir_cursor_rank(cursor);
    record.users = rank == WEIR_ALL_RANKS ? row->ranks : 1;
    record.lacks_bytes = record.bytes[WEIR_READ] < 0 || record.bytes[WEIR_WRITE] < 0;
    if (weir_both_ways(record.bytes) > 0)
        record.data_users = record.users;
    record.lopsided = rank == WEIR_ALL_RANKS && row->level == WEIR_AT_POSIX &&
                      row->fastest_bytes < weir_both_ways(record.bytes) / record.users / 4;
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        if (record.extent[way] > 0)
            weir_add_count(&record.extent[way], 1);
    for (int i = 0; i < COMMON_SIZES && record.alignment > 0; i++)
        if (row->common_size[i] > 0 && row->common_size[i] % record.alignment == 0)
            weir_add_count(&record.whole_blocks, row->common_count[i]);
    /* In 2.x the slowest rank's time may be that of the layer above. */
    double total = weir_tasks_total(record.seconds);
    double slowest = row->is_version2 && row->slowest_seconds > total ? 0 : row->slowest_seconds;
    record.wall = fmin(total, fmax(total / (double)record.users, slowest));
    return row->visit(row->level, weir_cursor_id(cursor), rank, &record, row->context, error);
}

bool weir_sums_visit(const struct weir_log *log, weir_sums_visitor *visit, void *context,
                     struct weir_error *error)
{
    for (enum weir_level level = 0; level < WEIR_LEVELS_OF_SERIES; level++) {
        const struct source *source = &sources[level];
        struct row row = {.level = level,
                          .ranks = weir_log_ranks(log) > 0 ? weir_log_ranks(log) : 1,
                          .is_version2 = weir_origin_is_version2(log),
                          .visit = visit,
                          .context = context};
        struct weir_scan scan = {source->module, source->prefix, WEIR_RECORDS, source->fields,
                                 &row,           take_row,       &row};
        if (!weir_scan_run(log, &scan, error))
            return false;
    }
    return true;
}

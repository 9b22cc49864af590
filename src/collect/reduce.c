/* Merges shares into records: threads into a process, processes into a rank, and ranks into one
 * record where every rank has a part, as Darshan does. */
#include "collect/harvest.h"

struct run {
    const struct weir_share *first, *end;
};

struct sum {
    struct weir_record record;
    union weir_value values[WEIR_MOST_COUNTERS];
};

static int by_file_and_owner(const void *a, const void *b)
{
    const struct weir_share *first = a, *second = b;
    if (first->id != second->id)
        return WEIR_COMPARE(first->id, second->id);
    if (first->module != second->module)
        return WEIR_COMPARE(first->module, second->module);
    if (first->rank != second->rank)
        return WEIR_COMPARE(first->rank, second->rank);
    return first->process != second->process
               ? WEIR_COMPARE(first->process, second->process)
               : WEIR_COMPARE(first->first_value, second->first_value);
}

enum level { FILE_LEVEL, MODULE_LEVEL, RANK_LEVEL, PROCESS_LEVEL };

static bool belong_together(const struct weir_share *a, const struct weir_share *b,
                            enum level level)
{
    return a->id == b->id && (level < MODULE_LEVEL || a->module == b->module) &&
           (level < RANK_LEVEL || a->rank == b->rank) &&
           (level < PROCESS_LEVEL || a->process == b->process);
}

/* Moves `part`, which starts as zeros, to the next run within `whole`. */
static bool next_run(struct run whole, enum level level, struct run *part)
{
    part->first = part->end = part->end ? part->end : whole.first;
    while (part->end != whole.end && belong_together(part->first, part->end, level))
        part->end++;
    return part->first != whole.end;
}

static size_t count_runs(struct run whole, enum level level)
{
    size_t count = 0;
    for (struct run part = {0}; next_run(whole, level, &part);)
        count++;
    return count;
}

/* A sum starts with no module. */
static void add(struct sum *sum, const struct weir_record *record)
{
    if (!record->module)
        return;
    if (sum->record.module) {
        weir_record_merge(&sum->record, record);
        return;
    }
    sum->record = *record;
    sum->record.values = memcpy(sum->values, record->values,
                                (size_t)record->module->counter_count * sizeof *sum->values);
}

static void sum_rank(struct weir_harvest *harvest, struct run rank, bool detailed, struct sum *sum)
{
    for (struct run process = {0}; next_run(rank, PROCESS_LEVEL, &process);) {
        struct sum threads;
        threads.record.module = NULL;
        for (const struct weir_share *share = process.first; share != process.end; share++) {
            union weir_value values[WEIR_MOST_COUNTERS];
            weir_share_values(harvest, share, values);
            if (share->module == WEIR_REGION)
                weir_share_end_region(harvest, share, values);
            else if (share->in_call)
                weir_share_end_call(harvest, share, values);
            add(&threads, &(struct weir_record){&weir_modules[share->module], share->id,
                                                share->rank, values});
        }
        if (detailed)
            weir_writer_add_detail(harvest->writer, (int64_t)process.first->process,
                                   &threads.record);
        add(sum, &threads.record);
    }
}

static void write_module(struct weir_harvest *harvest, struct run shares)
{
    bool is_by_rank = weir_modules[shares.first->module].is_by_rank;
    /* A join takes a record with no detail for that of its rank's own process, and only detail
     * tells apart steps that share ranks. */
    bool is_aside = harvest->worlds.count > 1 ||
                    (harvest->is_part && !harvest->members.items[shares.first->process].is_rank);
    bool detailed = !is_by_rank && (is_aside || count_runs(shares, PROCESS_LEVEL) > 1);
    bool shared = !is_by_rank && !harvest->sieve.settings.per_rank.number &&
                  count_runs(shares, RANK_LEVEL) == (size_t)harvest->ranks;
    struct weir_spread spread = {0};
    struct sum all, one;
    all.record.module = NULL;
    for (struct run rank = {0}; next_run(shares, RANK_LEVEL, &rank);) {
        one.record.module = NULL;
        sum_rank(harvest, rank, detailed, &one);
        if (shared) {
            weir_spread_add(&spread, &one.record);
            add(&all, &one.record);
        } else {
            weir_writer_add_record(harvest->writer, &one.record);
        }
    }
    if (shared) {
        all.record.rank = WEIR_ALL_RANKS;
        weir_spread_store(&spread, &all.record);
        weir_writer_add_record(harvest->writer, &all.record);
    }
}

/* What a launcher writes to a file that it was given open is the program's own output. */
static void write_marks(struct weir_harvest *harvest, struct run file)
{
    int64_t folded = 0;
    bool support = true, standard = file.first->standard;
    for (const struct weir_share *share = file.first; share != file.end; share++) {
        bool launcher = harvest->digests.items[share->digest].is_launcher;
        folded = share->folded > folded ? share->folded : folded;
        support &= share->for_mpi || (launcher && (standard || !share->inherited));
    }
    union weir_value values[FILE_COUNTERS] = {
        [FILE_FOLDED] = {folded}, [FILE_SUPPORT] = {support}, [FILE_STANDARD] = {standard}};
    if (folded || support || standard)
        weir_writer_add_record(harvest->writer,
                               &(struct weir_record){&weir_modules[WEIR_FILE], file.first->id,
                                                     WEIR_ALL_RANKS, values});
}

void weir_harvest_reduce(struct weir_harvest *harvest)
{
    if (!harvest->shares.count)
        return;
    weir_each (share, &harvest->shares) {
        share->process = harvest->digests.items[share->digest].process;
        share->rank = harvest->members.items[share->process].rank;
    }
    weir_sort(&harvest->shares, by_file_and_owner);
    struct run all = {harvest->shares.items, harvest->shares.items + harvest->shares.count};
    for (struct run file = {0}; next_run(all, FILE_LEVEL, &file);) {
        for (struct run module = {0}; next_run(file, MODULE_LEVEL, &module);)
            write_module(harvest, module);
        if (!weir_modules[file.first->module].is_by_rank)
            write_marks(harvest, file);
    }
}

/* Appends a tally for each record, and now and then sorts and joins them: that needs no index. */
#include "analysis/tally.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_BATCH = 65536, MOST_RANKS = (1 << 27) - 1 };

static int by_place(const void *first, const void *second)
{
    const struct weir_tally *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (int)a->layer - (int)b->layer;
}

static void absorb(struct weir_tally *into, const struct weir_tally *from)
{
    weir_add_count(&into->opens, from->opens);
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        weir_add_count(&into->calls[way], from->calls[way]);
        weir_add_count(&into->bytes[way], from->bytes[way]);
    }
    for (int task = 0; task < WEIR_TASKS; task++)
        weir_add_seconds(&into->seconds[task], from->seconds[task]);
    int ranks = into->ranks + from->ranks;
    into->ranks = ranks < MOST_RANKS ? ranks : MOST_RANKS;
    into->rank = into->rank == from->rank ? into->rank : WEIR_UNKNOWN;
    into->is_shared |= from->is_shared;
}

void weir_tallies_join(struct weir_tallies *tallies)
{
    struct weir_tally *each = tallies->each.items;
    if (!tallies->each.count)
        return;
    qsort(each, tallies->each.count, sizeof *each, by_place);
    size_t kept = 1;
    for (size_t i = 1; i < tallies->each.count; i++)
        if (by_place(&each[kept - 1], &each[i]) == 0)
            absorb(&each[kept - 1], &each[i]);
        else
            each[kept++] = each[i];
    tallies->joined = tallies->each.count = kept;
}

bool weir_tallies_add(struct weir_tallies *tallies, const struct weir_use *use,
                      struct weir_error *error)
{
    if (tallies->each.count > tallies->joined + tallies->joined / 2 + LEAST_BATCH)
        weir_tallies_join(tallies);
    bool is_new = true;
    if (use->layer < WEIR_LAYER_MPIIO) {
        size_t before = tallies->seen.count;
        uint64_t key = weir_hash_fold(weir_hash_fold(use->id, use->layer), (uint64_t)use->rank);
        if (weir_index_add(&tallies->seen, key) == WEIR_ABSENT)
            return weir_fail_memory(error);
        is_new = tallies->seen.count > before;
    }
    struct weir_tally *tally = weir_vector_add(&tallies->each, 1);
    if (!tally)
        return weir_fail_memory(error);
    *tally = (struct weir_tally){
        .id = use->id,
        .opens = use->opens,
        .rank = use->rank >= 0 && use->rank <= INT32_MAX ? (int32_t)use->rank : WEIR_UNKNOWN,
        .ranks = is_new,
        .layer = use->layer,
        .is_shared = use->rank == WEIR_ALL_RANKS,
    };
    memcpy(tally->calls, use->calls, sizeof tally->calls);
    memcpy(tally->bytes, use->bytes, sizeof tally->bytes);
    memcpy(tally->seconds, use->seconds, sizeof tally->seconds);
    tallies->unknown_records += use->has_unknown;
    return true;
}

static bool take_use(const struct weir_use *use, void *tallies, struct weir_error *error)
{
    return weir_tallies_add(tallies, use, error);
}

bool weir_tallies_read(const struct weir_log *log, struct weir_tallies *tallies,
                       struct weir_error *error)
{
    bool is_read = weir_marks_read(log, &tallies->marks, error) &&
                   weir_uses_visit(log, &tallies->marks, WEIR_RECORDS, take_use, tallies, error);
    weir_index_free(&tallies->seen);
    weir_tallies_join(tallies);
    return is_read;
}

size_t weir_tallies_file(const struct weir_tallies *tallies, size_t first, struct weir_file *file)
{
    const struct weir_tally *each = tallies->each.items;
    struct weir_use use = {.marks = weir_marks_get(&tallies->marks, each[first].id)};
    weir_file_start(file, each[first].id);
    size_t end = first;
    for (; end < tallies->each.count && each[end].id == file->id; end++) {
        use.layer = each[end].layer;
        memcpy(use.bytes, each[end].bytes, sizeof use.bytes);
        memcpy(use.seconds, each[end].seconds, sizeof use.seconds);
        weir_file_add(file, &use);
    }
    weir_file_weigh(file);
    if (!file->is_timed)
        file->seconds = WEIR_UNKNOWN;
    return end - first;
}

void weir_tallies_free(struct weir_tallies *tallies)
{
    free(tallies->each.items);
    weir_index_free(&tallies->seen);
    weir_marks_free(&tallies->marks);
}

/* Adds up records of one module that have the same id and rank. */
#include "rewrite/rewrite.h"

#include <stdlib.h>
#include <string.h>

/* A sum owns its text. `before` is what it held ahead of a merge, or NULL. */
static bool own_texts(struct weir_record *sum, const union weir_value *before)
{
    bool is_owned = true;
    for (int i = 0; i < sum->module->counter_count; i++) {
        if (sum->module->counters[i].type != WEIR_TYPE_TEXT ||
            (before && before[i].text == sum->values[i].text))
            continue;
        if (before)
            free((char *)before[i].text);
        is_owned &= (sum->values[i].text = strdup(sum->values[i].text)) != NULL;
    }
    return is_owned;
}

static struct weir_pooled *sum_for(struct weir_pool *pool, uint64_t id, int64_t rank)
{
    size_t number = weir_index_add(&pool->ids, id);
    return number == WEIR_ABSENT ? NULL
                                 : weir_index_item(&pool->keys, &pool->sums,
                                                   (uint64_t)number << 32 | (uint32_t)rank, NULL);
}

static bool add(struct weir_pooled *sum, const struct weir_record *record)
{
    size_t size = (size_t)record->module->counter_count * sizeof *record->values;
    if (sum->parts++) {
        union weir_value before[WEIR_MOST_COUNTERS];
        memcpy(before, sum->record.values, size);
        weir_record_merge(&sum->record, record);
        return own_texts(&sum->record, before);
    }
    sum->record = *record;
    if (!(sum->record.values = malloc(size)))
        return false;
    memcpy(sum->record.values, record->values, size);
    return own_texts(&sum->record, NULL);
}

bool weir_pool_add(struct weir_pool *pool, const struct weir_record *record, int64_t ranks)
{
    struct weir_pooled *sum = sum_for(pool, record->id, record->rank);
    if (sum && record->rank == WEIR_ALL_RANKS)
        weir_spread_join(&sum->spread, record, ranks);
    return sum && add(sum, record);
}

bool weir_pool_reduce(struct weir_pool *pool, const struct weir_record *record)
{
    struct weir_pooled *sum = sum_for(pool, record->id, WEIR_ALL_RANKS);
    if (!sum || !add(sum, record))
        return false;
    weir_spread_add(&sum->spread, record);
    sum->record.rank = WEIR_ALL_RANKS;
    return sum->is_reduced = true;
}

void weir_pool_write(struct weir_pool *pool, struct weir_writer *writer)
{
    for (size_t i = 0; i < pool->sums.count; i++) {
        struct weir_pooled *sum = &pool->sums.items[i];
        if (sum->is_reduced || (sum->parts > 1 && sum->spread.ranks))
            weir_spread_store(&sum->spread, &sum->record);
        weir_writer_add_record(writer, &sum->record);
    }
}

void weir_pool_free(struct weir_pool *pool)
{
    for (size_t i = 0; i < pool->sums.count; i++) {
        struct weir_record *record = &pool->sums.items[i].record;
        for (int j = 0; record->values && j < record->module->counter_count; j++)
            if (record->module->counters[j].type == WEIR_TYPE_TEXT)
                free((char *)record->values[j].text);
        free(record->values);
    }
    free(pool->sums.items);
    weir_index_free(&pool->ids);
    weir_index_free(&pool->keys);
}

/* Counts the events of each DXT record, and sorts them into its order. */
#include "log/trace_dxt.h"

#include "base/hash.h"
#include "log/trace_reader.h"
#include "log/trace_sorter.h"

#include <stdio.h>
#include <stdlib.h>

/* From its top, a sorter's group holds the layer, the rank, the record, and a bit for reads. */
enum { RANK_SHIFT = 36, LAYER_SHIFT = 63 };

struct weir_dxt {
    struct weir_trace_sorter sorter;
    struct weir_index keys;
    WEIR_VECTOR(struct weir_dxt_record) records;
};

const char *weir_trace_dxt_module(const struct weir_trace_reader *reader,
                                  const struct weir_traced_call *call)
{
    int layer = weir_trace_dxt_layer(reader, call);
    return layer < 0 ? NULL : weir_dxt_layers[layer].module->name;
}

struct weir_trace_event weir_dxt_event(const struct weir_traced_call *call)
{
    return (struct weir_trace_event){
        .offset = call->offset,
        .length = call->size,
        .start = (double)call->start / 1e9,
        .end = (double)call->end / 1e9,
        .thread = WEIR_UNKNOWN,
        .direction = call->direction,
    };
}

struct weir_dxt *weir_dxt_new(const char *folder, struct weir_error *error)
{
    struct weir_dxt *dxt = calloc(1, sizeof *dxt);
    if (dxt)
        dxt->sorter.spill.folder = folder;
    else
        weir_fail_memory(error);
    return dxt;
}

bool weir_dxt_add(struct weir_dxt *dxt, const struct weir_trace_reader *reader,
                  const struct weir_trace_thread *from, const struct weir_traced_call *call,
                  struct weir_error *error)
{
    int layer = weir_trace_dxt_layer(reader, call);
    return layer < 0 || weir_dxt_put(dxt, layer, from, call, error);
}

bool weir_dxt_put(struct weir_dxt *dxt, int layer, const struct weir_trace_thread *from,
                  const struct weir_traced_call *call, struct weir_error *error)
{
    /* Darshan's tools expect no shared trace. */
    int64_t rank = from->rank > 0 ? from->rank : 0;
    uint64_t owner = (uint64_t)rank * WEIR_DXT_LAYERS + (uint64_t)layer;
    size_t number = weir_index_add(&dxt->keys, weir_hash_word(call->object) ^
                                                   weir_hash_word(weir_hash_word(owner + 1)) * 3);
    if (number >= dxt->records.count) {
        if (number == WEIR_ABSENT || !weir_vector_add(&dxt->records, 1))
            return weir_fail_memory(error);
        struct weir_dxt_record *record = &dxt->records.items[number];
        *record = (struct weir_dxt_record){
            .module = weir_dxt_layers[layer].module->name, .id = call->object, .rank = rank};
        snprintf(record->host, sizeof record->host, "%s", from->host);
    }
    dxt->records.items[number].counts[call->direction]++;
    uint64_t group = (uint64_t)layer << LAYER_SHIFT | (uint64_t)rank << (RANK_SHIFT + 1) >> 1 |
                     number << 1 | (call->direction == WEIR_READ);
    return weir_trace_sorter_add(&dxt->sorter, group, call, error);
}

struct draining {
    const struct weir_dxt *dxt;
    weir_dxt_taker *take;
    void *context;
    const struct weir_dxt_record *record;
    uint64_t group;
    int64_t segment;
};

static bool take_call(const struct weir_sorted_call *next, void *context, struct weir_error *error)
{
    struct draining *draining = context;
    const struct weir_dxt_record *record =
        &draining->dxt->records.items[next->group % (1ULL << RANK_SHIFT) >> 1];
    bool is_first = record != draining->record;
    draining->segment = is_first || next->group != draining->group ? 0 : draining->segment + 1;
    draining->record = record;
    draining->group = next->group;
    struct weir_trace_event event = weir_dxt_event(&next->call);
    return draining->take(record, is_first, draining->segment, &event, draining->context, error);
}

bool weir_dxt_drain(struct weir_dxt *dxt, weir_dxt_taker *take, void *context,
                    struct weir_error *error)
{
    struct draining draining = {.dxt = dxt, .take = take, .context = context};
    return weir_trace_sorter_drain(&dxt->sorter, take_call, &draining, error);
}

void weir_dxt_free(struct weir_dxt *dxt)
{
    if (!dxt)
        return;
    weir_trace_sorter_free(&dxt->sorter);
    weir_index_free(&dxt->keys);
    free(dxt->records.items);
    free(dxt);
}

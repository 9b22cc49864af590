/* Sorts traced calls into DXT records, past the sieve and Darshan's two triggers. */
#include "collect/router.h"

#include "base/hash.h"
#include "log/trace_dxt.h"

static uint64_t key_of(uint64_t id, int32_t rank)
{
    return id ^ weir_hash_word((uint64_t)rank + 1);
}

static void count_accesses(struct weir_router *router, const struct weir_share *share)
{
    enum { SMALL_CLASSES = 3 };
    union weir_value values[WEIR_MOST_COUNTERS];
    weir_share_values(router->harvest, share, values);
    size_t number = weir_number_in(&router->keys, key_of(share->id, share->rank));
    struct weir_accesses *sum = number < router->accesses.count ? &router->accesses.items[number]
                                                                : weir_append(&router->accesses);
    sum->all += (uint64_t)values[POSIX_READS].integer + (uint64_t)values[POSIX_WRITES].integer;
    sum->unaligned += (uint64_t)values[POSIX_FILE_NOT_ALIGNED].integer;
    for (int i = 0; i < SMALL_CLASSES; i++)
        sum->small += (uint64_t)values[POSIX_SIZE_READ_0_100 + i].integer +
                      (uint64_t)values[POSIX_SIZE_WRITE_0_100 + i].integer;
}

void weir_router_start(struct weir_router *router, struct weir_harvest *harvest, const char *folder)
{
    const struct weir_settings *settings = &harvest->sieve.settings;
    *router = (struct weir_router){.harvest = harvest};
    if (!harvest->sieve.dxt)
        return;
    router->dxt = weir_sure(weir_dxt_new(folder, &router->error));
    weir_writer_spill_events(harvest->writer, folder);
    weir_each (share, &harvest->shares)
        if (share->module == WEIR_POSIX &&
            (settings->dxt_small.number || settings->dxt_unaligned.number))
            count_accesses(router, share);
}

static bool passes_triggers(const struct weir_router *router, uint64_t id, int32_t rank)
{
    const struct weir_settings *settings = &router->harvest->sieve.settings;
    size_t number = weir_index_find(&router->keys, key_of(id, rank));
    if (number == WEIR_ABSENT)
        return true;
    const struct weir_accesses *sum = &router->accesses.items[number];
    return sum->small * WEIR_WHOLE >= sum->all * settings->dxt_small.number &&
           sum->unaligned * WEIR_WHOLE >= sum->all * settings->dxt_unaligned.number;
}

bool weir_router_stops(enum weir_traced_layer layer, uint64_t stopped)
{
    static const uint64_t modules[WEIR_TRACED_LAYERS] = {
        [WEIR_TRACED_POSIX] = WEIR_MODULE_BIT(WEIR_POSIX),
        [WEIR_TRACED_STDIO] = WEIR_MODULE_BIT(WEIR_STDIO),
        [WEIR_TRACED_MPIIO] = WEIR_MODULE_BIT(WEIR_MPIIO),
        [WEIR_TRACED_HDF5] = WEIR_MODULE_BIT(WEIR_H5D),
        [WEIR_TRACED_NETCDF] = WEIR_MODULE_BIT(WEIR_NETCDF_VAR),
        [WEIR_TRACED_PNETCDF] = WEIR_MODULE_BIT(WEIR_PNETCDF_VAR),
    };
    return stopped & modules[layer];
}

bool weir_router_takes(struct weir_router *router, enum weir_traced_layer layer, uint64_t stopped,
                       int32_t rank, const struct weir_traced_call *call)
{
    struct weir_harvest *harvest = router->harvest;
    if (weir_router_stops(layer, stopped))
        return true;
    if (!router->dxt || (layer != WEIR_TRACED_POSIX && layer != WEIR_TRACED_MPIIO) ||
        call->direction == WEIR_DIRECTIONS || call->size < 0 || !call->object)
        return false;
    int place = layer == WEIR_TRACED_MPIIO;
    uint64_t module = WEIR_MODULE_BIT(place ? WEIR_DXT_MPIIO : WEIR_DXT_POSIX);
    if (!(harvest->sieve.dxt & module))
        return false;
    if (stopped & module || !passes_triggers(router, call->object, rank))
        harvest->has_left_out = true;
    else if (!router->has_failed)
        router->has_failed =
            !weir_dxt_put(router->dxt, place,
                          &(struct weir_trace_thread){.rank = rank, .host = harvest->ledger->host},
                          call, &router->error);
    return true;
}

static bool write_event(const struct weir_dxt_record *record, bool is_first, int64_t segment,
                        const struct weir_trace_event *event, void *context,
                        struct weir_error *error)
{
    (void)segment, (void)error;
    struct weir_harvest *harvest = context;
    if (is_first)
        weir_writer_begin_dxt(harvest->writer, record, record->id, harvest->trace_error);
    weir_writer_add_events(harvest->writer, event, 1);
    return true;
}

bool weir_router_finish(struct weir_router *router, struct weir_error *error)
{
    bool is_done =
        !router->dxt || (!router->has_failed &&
                         weir_dxt_drain(router->dxt, write_event, router->harvest, &router->error));
    weir_dxt_free(router->dxt);
    weir_index_free(&router->keys);
    free(router->accesses.items);
    return is_done || weir_fail(error, "%s", router->error.message);
}

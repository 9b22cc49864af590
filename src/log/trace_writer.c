/* Numbers functions and streams, and keeps row groups out of memory until the log is written. */
#include "log/trace_writer.h"
#include "log/trailer_writer.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/index.h"
#include "base/vector.h"
#include "log/trace_encoder.h"

#include <stdlib.h>

#define NO_MEMORY "out of memory"

struct weir_trace_writer {
    struct weir_spill spill;
    struct weir_index function_keys;
    WEIR_VECTOR(struct function {
        char *name;
        char *layer;
        uint64_t layer_bit;
    })
    functions;
    WEIR_VECTOR(struct stream { union weir_value row[WEIR_STREAM_COLUMNS]; }) streams;
    WEIR_VECTOR(struct group { union weir_value row[WEIR_GROUP_COLUMNS]; }) groups;
    WEIR_VECTOR(struct weir_block) blocks;
    const char *problem;
    bool lacks_room;
    struct weir_error cause; /* of that */
    /* The group being filled. */
    size_t stream;
    uint64_t layers;
    struct weir_trace_encoder group;
};

struct weir_trace_writer *weir_trace_writer_new(const char *folder)
{
    struct weir_trace_writer *trace = calloc(1, sizeof *trace);
    if (!trace || !(trace->group.zstd = ZSTD_createCCtx())) {
        free(trace);
        return NULL;
    }
    trace->spill.folder = folder;
    weir_trace_encoder_begin(&trace->group);
    return trace;
}

int32_t weir_trace_writer_function(struct weir_trace_writer *trace, const char *name,
                                   const char *layer)
{
    uint64_t key = weir_hash_text(weir_hash_text(0, layer, strlen(layer)), name, strlen(name));
    size_t number = weir_index_add(&trace->function_keys, key);
    if (number < trace->functions.count)
        return (int32_t)number;
    struct function *function =
        number == trace->functions.count ? weir_vector_add(&trace->functions, 1) : NULL;
    if (function)
        *function = (struct function){strdup(name), strdup(layer), weir_trace_layer_bit(layer)};
    if (!function || !function->name || !function->layer)
        trace->problem = NO_MEMORY;
    else if (number >= WEIR_TRACE_MOST_FUNCTIONS)
        trace->problem = "a trace has more than the limit of 65536 functions";
    return (int32_t)number;
}

size_t weir_trace_writer_stream(struct weir_trace_writer *trace, int64_t thread)
{
    size_t number = trace->streams.count;
    if (weir_vector_add(&trace->streams, 1))
        trace->streams.items[number] =
            (struct stream){{{WEIR_UNKNOWN}, {0}, {thread}, {WEIR_UNKNOWN}}};
    else
        trace->problem = NO_MEMORY;
    return number;
}

void weir_trace_writer_place(struct weir_trace_writer *trace, size_t stream, int64_t process,
                             int64_t rank)
{
    if (rank < WEIR_ALL_RANKS || rank == INT64_MAX)
        trace->problem = "a trace has an impossible rank";
    if (trace->problem)
        return;
    trace->streams.items[stream].row[WEIR_STREAM_PROCESS].integer = process;
    trace->streams.items[stream].row[WEIR_STREAM_RANK].integer = rank;
}

void weir_trace_writer_stop(struct weir_trace_writer *trace, size_t stream, int64_t time)
{
    if (trace->problem)
        return;
    int64_t *stop = &trace->streams.items[stream].row[WEIR_STREAM_STOP].integer;
    if (*stop == WEIR_UNKNOWN || time < *stop)
        *stop = time > 0 ? time : 0;
}

static void store_group(struct weir_trace_writer *trace)
{
    struct weir_block block;
    if (!weir_trace_encoder_finish(&trace->group, &block)) {
        trace->problem = NO_MEMORY;
        return;
    }
    block.offset = trace->spill.size;
    int64_t start = trace->group.start * WEIR_TRACE_TICK, end = trace->group.end * WEIR_TRACE_TICK;
    if (trace->lacks_room ||
        !weir_spill_put(&trace->spill, trace->group.stored, block.size, &trace->cause)) {
        trace->lacks_room = true;
        weir_trace_writer_stop(trace, trace->stream, start);
    } else if (weir_vector_add(&trace->blocks, 1) && weir_vector_add(&trace->groups, 1)) {
        trace->blocks.items[trace->blocks.count - 1] = block;
        trace->groups.items[trace->groups.count - 1] =
            (struct group){{{(int64_t)trace->stream}, {start}, {end}, {(int64_t)trace->layers}}};
    } else {
        trace->problem = NO_MEMORY;
    }
}

static void end_group(struct weir_trace_writer *trace)
{
    if (!trace->group.rows)
        return;
    store_group(trace);
    trace->layers = 0;
    weir_trace_encoder_begin(&trace->group);
}

static bool note_layers(struct weir_trace_writer *trace, const struct weir_traced_call *calls,
                        size_t count)
{
    uint64_t layers = trace->layers;
    for (const struct weir_traced_call *call = calls; call < calls + count; call++) {
        if ((uint32_t)call->function >= trace->functions.count ||
            (uint32_t)call->enclosing + 1 > trace->functions.count ||
            (unsigned)call->direction > WEIR_DIRECTIONS) {
            trace->problem = "a traced call has an unknown function or direction";
            return false;
        }
        layers |= trace->functions.items[call->function].layer_bit;
    }
    trace->layers = layers;
    return true;
}

void weir_trace_writer_add(struct weir_trace_writer *trace, size_t stream,
                           const struct weir_traced_call *calls, size_t count)
{
    for (size_t taken; count && !trace->problem; calls += taken, count -= taken) {
        if (stream != trace->stream || trace->group.rows == WEIR_GROUP_ROWS)
            end_group(trace);
        trace->stream = stream;
        taken = count < WEIR_GROUP_ROWS - trace->group.rows ? count
                                                            : WEIR_GROUP_ROWS - trace->group.rows;
        if (note_layers(trace, calls, taken))
            weir_trace_encoder_add(&trace->group, calls, taken);
    }
}

bool weir_trace_writer_flush(struct weir_trace_writer *trace, struct weir_error *error)
{
    end_group(trace);
    return !trace->lacks_room || weir_fail(error, "%s", trace->cause.message);
}

const char *weir_trace_writer_finish(struct weir_trace_writer *trace,
                                     struct weir_trailer_writer *trailer, int64_t *highest_rank)
{
    end_group(trace);
    if (trace->problem)
        return trace->problem;
    for (size_t i = 0; i < trace->functions.count; i++) {
        const struct function *function = &trace->functions.items[i];
        weir_trailer_writer_add(
            trailer, WEIR_TABLE_FUNCTIONS,
            (union weir_value[]){{.text = function->name}, {.text = function->layer}});
    }
    for (size_t i = 0; i < trace->streams.count; i++) {
        const union weir_value *row = trace->streams.items[i].row;
        weir_trailer_writer_add(trailer, WEIR_TABLE_STREAMS, row);
        if (row[WEIR_STREAM_RANK].integer > *highest_rank)
            *highest_rank = row[WEIR_STREAM_RANK].integer;
    }
    for (size_t i = 0; i < trace->groups.count; i++)
        weir_trailer_writer_add(trailer, WEIR_TABLE_GROUPS, trace->groups.items[i].row);
    weir_trailer_writer_adopt(trailer, WEIR_TABLE_CALLS, &trace->spill, trace->blocks.items,
                              trace->blocks.count);
    return NULL;
}

void weir_trace_writer_free(struct weir_trace_writer *trace)
{
    if (!trace)
        return;
    for (size_t i = 0; i < trace->functions.count; i++) {
        free(trace->functions.items[i].name);
        free(trace->functions.items[i].layer);
    }
    free(trace->functions.items);
    free(trace->streams.items);
    free(trace->groups.items);
    free(trace->blocks.items);
    free(trace->group.raw.items);
    weir_index_free(&trace->function_keys);
    weir_spill_free(&trace->spill);
    ZSTD_freeCCtx(trace->group.zstd);
    free(trace);
}

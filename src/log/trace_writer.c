/* Encodes calls into row groups, and keeps those out of memory until the log is written. */
#include "log/trace_writer.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/index.h"
#include "base/vector.h"
#include "log/trace_group.h"

#include <stdlib.h>
#include <zstd.h>

#define NO_MEMORY "out of memory"

enum { GROUP_ROWS = 1 << 14, LONGEST_VARINT = 10, ZSTD_LEVEL = 1 };
enum { COLUMN_ROOM = GROUP_ROWS * LONGEST_VARINT + 64 /* so that columns differ in cache sets */ };
enum { GROUP_ROOM = WEIR_CALL_COLUMNS * COLUMN_ROOM };

struct weir_trace_writer {
    ZSTD_CCtx *zstd;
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
    /* The group being filled. Only as much of the arrays is touched as it needs. */
    size_t stream, rows;
    int64_t start, end;
    uint64_t layers;
    struct weir_trace_past past;
    struct weir_bytes raw;
    uint8_t *ends[WEIR_CALL_COLUMNS];
    uint8_t columns[WEIR_CALL_COLUMNS][COLUMN_ROOM], stored[ZSTD_COMPRESSBOUND(GROUP_ROOM)];
};

static void begin_group(struct weir_trace_writer *trace)
{
    trace->rows = trace->layers = 0;
    trace->start = INT64_MAX;
    trace->end = 0;
    trace->past = (struct weir_trace_past){0};
    for (int i = 0; i < WEIR_CALL_COLUMNS; i++)
        trace->ends[i] = trace->columns[i];
}

struct weir_trace_writer *weir_trace_writer_new(const char *folder)
{
    struct weir_trace_writer *trace = calloc(1, sizeof *trace);
    if (!trace || !(trace->zstd = ZSTD_createCCtx())) {
        free(trace);
        return NULL;
    }
    trace->spill.folder = folder;
    begin_group(trace);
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

/* A very regular group would pass for a bomb, so it is padded with a frame that zstd skips. */
static size_t pad(uint8_t *stored, size_t size, size_t rows)
{
    size_t least = rows / WEIR_TRAILER_ROW_RATIO + 1;
    if (size >= least)
        return size;
    const uint32_t header[] = {ZSTD_MAGIC_SKIPPABLE_START, (uint32_t)(least - size)};
    memset(mempcpy(stored + size, header, sizeof header), 0, least - size);
    return least + sizeof header;
}

static void store_group(struct weir_trace_writer *trace)
{
    trace->raw.count = 0;
    for (int i = 0; i < WEIR_CALL_COLUMNS; i++)
        weir_bytes_put_part(&trace->raw, &(struct weir_bytes){
                                             .items = trace->columns[i],
                                             .count = (size_t)(trace->ends[i] - trace->columns[i]),
                                         });
    size_t size = ZSTD_compressCCtx(trace->zstd, trace->stored, sizeof trace->stored,
                                    trace->raw.items, trace->raw.count, ZSTD_LEVEL);
    if (trace->raw.failed || ZSTD_isError(size)) {
        trace->problem = NO_MEMORY;
        return;
    }
    size = pad(trace->stored, size, trace->rows);
    struct weir_block block = {trace->spill.size, size, trace->raw.count,
                               libdeflate_crc32(0, trace->stored, size), trace->rows};
    int64_t start = trace->start * WEIR_TRACE_TICK, end = trace->end * WEIR_TRACE_TICK;
    if (trace->lacks_room || !weir_spill_put(&trace->spill, trace->stored, size, &trace->cause)) {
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
    if (!trace->rows)
        return;
    store_group(trace);
    begin_group(trace);
}

static inline void put(uint8_t **end, uint64_t number)
{
    uint8_t *at = *end;
    number = number << 1 ^ (uint64_t)((int64_t)number >> 63);
    for (; __builtin_expect(number >= 0x80, 0); number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    *end = at + 1;
}

static void encode(struct weir_trace_writer *trace, const struct weir_traced_call *calls,
                   size_t count)
{
    /* Locals, since a store of a byte could change anything else as far as the compiler knows. */
    uint8_t *ends[WEIR_CALL_COLUMNS];
    memcpy(ends, trace->ends, sizeof ends);
    uint64_t last_end = trace->past.end;
    for (size_t i = 0; i < count; i++) {
        const struct weir_traced_call call = calls[i];
        if ((uint32_t)call.function >= trace->functions.count ||
            (uint32_t)call.enclosing + 1 > trace->functions.count ||
            (unsigned)call.direction > WEIR_DIRECTIONS) {
            trace->problem = "a traced call has an unknown function or direction";
            return;
        }
        int64_t start = call.start > 0 ? call.start / WEIR_TRACE_TICK : 0;
        int64_t end = call.end > 0 && call.end > call.start ? call.end / WEIR_TRACE_TICK : start;
        struct weir_trace_habit *habit = &trace->past.habits[(uint8_t)call.function], was = *habit;
        uint64_t offset = (uint64_t)call.offset, size = (uint64_t)call.size;
        *habit = weir_trace_habit_after(&call);
        trace->layers |= trace->functions.items[call.function].layer_bit;
        trace->start = start < trace->start ? start : trace->start;
        trace->end = end > trace->end ? end : trace->end;
        put(&ends[WEIR_CALL_FUNCTION], (uint64_t)call.function);
        put(&ends[WEIR_CALL_ENCLOSING], (uint64_t)call.enclosing);
        put(&ends[WEIR_CALL_DIRECTION], call.direction);
        put(&ends[WEIR_CALL_OBJECT], call.object - was.object);
        put(&ends[WEIR_CALL_OFFSET], offset - was.next_offset);
        put(&ends[WEIR_CALL_SIZE], size - was.size);
        put(&ends[WEIR_CALL_GAP], (uint64_t)start - last_end);
        put(&ends[WEIR_CALL_DURATION], (uint64_t)(end - start));
        last_end = (uint64_t)end;
    }
    memcpy(trace->ends, ends, sizeof ends);
    trace->past.end = last_end;
    trace->rows += count;
}

void weir_trace_writer_add(struct weir_trace_writer *trace, size_t stream,
                           const struct weir_traced_call *calls, size_t count)
{
    for (size_t taken; count && !trace->problem; calls += taken, count -= taken) {
        if (stream != trace->stream || trace->rows == GROUP_ROWS)
            end_group(trace);
        trace->stream = stream;
        taken = count < GROUP_ROWS - trace->rows ? count : GROUP_ROWS - trace->rows;
        encode(trace, calls, taken);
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
    free(trace->raw.items);
    weir_index_free(&trace->function_keys);
    weir_spill_free(&trace->spill);
    ZSTD_freeCCtx(trace->zstd);
    free(trace);
}

/* Turns calls into the columns of a row group. */
#include "log/trace_encoder.h"

enum { ZSTD_LEVEL = 1 };

void weir_trace_encoder_begin(struct weir_trace_encoder *group)
{
    group->rows = 0;
    group->start = INT64_MAX;
    group->end = 0;
    group->past = (struct weir_trace_past){0};
    for (int i = 0; i < WEIR_CALL_COLUMNS; i++)
        group->ends[i] = group->columns[i];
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

void weir_trace_encoder_add(struct weir_trace_encoder *group, const struct weir_traced_call *calls,
                            size_t count)
{
    /* Locals, since a store of a byte could change anything else as far as the compiler knows. */
    uint8_t *ends[WEIR_CALL_COLUMNS];
    memcpy(ends, group->ends, sizeof ends);
    uint64_t last_end = group->past.end;
    for (size_t i = 0; i < count; i++) {
        const struct weir_traced_call call = calls[i];
        int64_t start = call.start > 0 ? call.start / WEIR_TRACE_TICK : 0;
        int64_t end = call.end > 0 && call.end > call.start ? call.end / WEIR_TRACE_TICK : start;
        struct weir_trace_habit *habit = &group->past.habits[(uint8_t)call.function], was = *habit;
        uint64_t offset = (uint64_t)call.offset, size = (uint64_t)call.size;
        *habit = weir_trace_habit_after(&call);
        group->start = start < group->start ? start : group->start;
        group->end = end > group->end ? end : group->end;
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
    memcpy(group->ends, ends, sizeof ends);
    group->past.end = last_end;
    group->rows += count;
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

bool weir_trace_encoder_finish(struct weir_trace_encoder *group, struct weir_block *block)
{
    group->raw.count = 0;
    for (int i = 0; i < WEIR_CALL_COLUMNS; i++)
        weir_bytes_put_part(&group->raw, &(struct weir_bytes){
                                             .items = group->columns[i],
                                             .count = (size_t)(group->ends[i] - group->columns[i]),
                                         });
    size_t size = ZSTD_compressCCtx(group->zstd, group->stored, sizeof group->stored,
                                    group->raw.items, group->raw.count, ZSTD_LEVEL);
    if (group->raw.failed || ZSTD_isError(size))
        return false;
    size = pad(group->stored, size, group->rows);
    *block = (struct weir_block){0, size, group->raw.count,
                                 libdeflate_crc32(0, group->stored, size), group->rows};
    return true;
}

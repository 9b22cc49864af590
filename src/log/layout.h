/* Turns a stored record into values, by the schema's layout for its version. */
#pragma once

#include "model/schema.h"

#include <string.h>

/* NULL if this release knows no such version. */
const struct weir_record_layout *weir_layout_find(const struct weir_module *module,
                                                  uint32_t version);

/* Sets each value to unknown. */
void weir_layout_clear(const struct weir_module *module, union weir_value *values);

/* Sets the values that the layout holds. Text goes to `texts`, of WEIR_LAYOUT_TEXT_ROOM bytes.
 * Returns whether a field that is a sign of the record was positive. */
bool weir_layout_decode(const struct weir_record_layout *layout, const uint8_t *stored,
                        bool is_swapped, union weir_value *values, char *texts);

enum { WEIR_LAYOUT_TEXT_ROOM = 256 };

static inline int64_t weir_word_at(const void *place, bool is_swapped)
{
    uint64_t word;
    memcpy(&word, place, sizeof word);
    return (int64_t)(is_swapped ? __builtin_bswap64(word) : word);
}

static inline uint32_t weir_half_at(const void *place, bool is_swapped)
{
    uint32_t half;
    memcpy(&half, place, sizeof half);
    return is_swapped ? __builtin_bswap32(half) : half;
}

/* Numbers 64-bit keys in order of first sight, so that a vector can hold a value for each key.
 * Start from zeros. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEIR_ABSENT SIZE_MAX

struct weir_index {
    struct weir_index_slot *slots;
    size_t count, capacity;
};

/* The key's number, or WEIR_ABSENT. */
size_t weir_index_find(const struct weir_index *index, uint64_t key);

/* The key's number, which for a new key is the former count; WEIR_ABSENT if memory ran out. */
size_t weir_index_add(struct weir_index *index, uint64_t key);

/* Makes room for so many keys in all. Returns false if memory ran out. */
bool weir_index_reserve(struct weir_index *index, size_t count);

/* The key's item in a vector that has one for each key, or NULL if memory ran out. A new item is
 * zeroed. `is_new` may be NULL. */
#define weir_index_item(index, vector, key, is_new)                                                \
    ((__typeof__((vector)->items))weir_index_place(index, key, is_new, &(vector)->items,           \
                                                   &(vector)->count, &(vector)->capacity,          \
                                                   sizeof(__typeof__(*(vector)->items))))

void *weir_index_place(struct weir_index *index, uint64_t key, bool *is_new, void *items_address,
                       size_t *count, size_t *capacity, size_t item_size);

void weir_index_free(struct weir_index *index);

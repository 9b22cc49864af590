/* An open-addressed table from keys to their numbers. */
#include "base/index.h"

#include "base/hash.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

struct weir_index_slot {
    uint64_t key;
    size_t successor; /* the key's number plus one, so that 0 is an empty slot */
};

static struct weir_index_slot *slot_for(const struct weir_index *index, uint64_t key)
{
    /* Keys come from untrusted logs; salting with the table's address keeps them from clustering.
     */
    size_t place = weir_hash_fold((uintptr_t)index->slots, key);
    for (;; place++) {
        struct weir_index_slot *slot = &index->slots[place & (index->capacity - 1)];
        if (!slot->successor || slot->key == key)
            return slot;
    }
}

bool weir_index_reserve(struct weir_index *index, size_t count)
{
    if (count <= index->capacity / 4 * 3)
        return true;
    struct weir_index larger = {.count = index->count, .capacity = 64};
    while (larger.capacity / 4 * 3 < count)
        larger.capacity *= 2;
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].successor)
            *slot_for(&larger, index->slots[i].key) = index->slots[i];
    free(index->slots);
    *index = larger;
    return true;
}

size_t weir_index_find(const struct weir_index *index, uint64_t key)
{
    return index->count ? slot_for(index, key)->successor - 1 : WEIR_ABSENT;
}

size_t weir_index_add(struct weir_index *index, uint64_t key)
{
    if (index->count >= index->capacity / 4 * 3 && !weir_index_reserve(index, index->count + 1))
        return WEIR_ABSENT;
    struct weir_index_slot *slot = slot_for(index, key);
    if (!slot->successor)
        *slot = (struct weir_index_slot){key, ++index->count};
    return slot->successor - 1;
}

void *weir_index_place(struct weir_index *index, uint64_t key, bool *is_new, void *items_address,
                       size_t *count, size_t *capacity, size_t item_size)
{
    size_t number = weir_index_add(index, key);
    if (is_new)
        *is_new = number == *count;
    if (number == *count)
        return weir_vector_extend(items_address, count, capacity, 1, item_size);
    char *items;
    memcpy(&items, items_address, sizeof items);
    return number < *count ? items + number * item_size : NULL;
}

void weir_index_free(struct weir_index *index)
{
    free(index->slots);
    *index = (struct weir_index){0};
}

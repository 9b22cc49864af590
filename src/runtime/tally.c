/* Tallies that have outgrown their first value. Most files never get here, and most that do fit the
 * small block. */
#include "runtime/tally.h"

#include "base/hash.h"
#include "runtime/spool.h"

enum { SMALL_BLOCK = 7 };

static uint8_t tag_of(int64_t value)
{
    uint8_t tag = (uint8_t)(weir_hash_word((uint64_t)value) >> 56);
    return tag ? tag : 1;
}

static __attribute__((noinline)) void add_new(struct weir_tally *tally, int64_t value)
{
    struct weir_tally_block *many = tally->many;
    if (!many || many->used == many->capacity) {
        const struct weir_occurrence *seen = many ? many->seen : tally->few;
        uint32_t used = many ? many->used : WEIR_TALLY_INLINE;
        uint32_t capacity = many ? WEIR_TALLY_LIMIT : SMALL_BLOCK;
        many = weir_spool_take_lines(sizeof *many + capacity * sizeof *seen, WEIR_NEED_FILES);
        if (!many)
            return;
        many->capacity = capacity;
        many->used = used;
        memcpy(many->seen, seen, used * sizeof *seen);
        weir_spool_publish(&many->block, WEIR_BLOCK_TALLY);
        __atomic_store_n(&tally->many, many, __ATOMIC_RELEASE);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        for (uint32_t i = 0; i < WEIR_TALLY_LIMIT; i++)
            tally->tags[i] = i < used ? tag_of(many->seen[i].value) : 0;
    }
    tally->tags[many->used] = tag_of(value);
    many->seen[many->used] = (struct weir_occurrence){value, 1};
    __atomic_store_n(&many->used, many->used + 1, __ATOMIC_RELEASE);
}

static bool count_inline(struct weir_tally *tally, int64_t value)
{
    for (struct weir_occurrence *seen = tally->few; seen < tally->few + WEIR_TALLY_INLINE; seen++) {
        if (seen->count == 0 || seen->value == value) {
            seen->value = value;
            seen->count++;
            return true;
        }
    }
    return false;
}

static bool count_in_block(struct weir_tally *tally, int64_t value, uint32_t most)
{
    uint8_t tag = tag_of(value);
    const uint8_t *end = tally->tags + WEIR_TALLY_LIMIT;
    for (const uint8_t *next = tally->tags; (next = memchr(next, tag, (size_t)(end - next)));
         next++) {
        struct weir_occurrence *seen = &tally->many->seen[next - tally->tags];
        if (seen->value == value) {
            seen->count++;
            return true;
        }
    }
    return tally->tags[most - 1];
}

void weir_tally_add_rare(struct weir_tally *tally, int64_t value, uint32_t most)
{
    if (!(tally->many ? count_in_block(tally, value, most) : count_inline(tally, value)))
        add_new(tally, value);
}

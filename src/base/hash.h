/* Hashing for tables in memory. Nothing here is stored in a log. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Spreads a word over all 64 bits. Distinct words give distinct results. */
static inline uint64_t weir_hash_word(uint64_t word)
{
    word *= 0x9E3779B97F4A7C15;
    return word ^ (word >> 32);
}

static inline uint64_t weir_hash_fold(uint64_t state, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(state ^ word) * 0xD1B54A32D192ED03;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Good enough that the result can stand for the text, as a record id does. */
static inline uint64_t weir_hash_text(uint64_t seed, const char *text, size_t length)
{
    uint64_t state = weir_hash_fold(seed, length + 0x9E3779B97F4A7C15), word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++)
            word = word << 8 | (unsigned char)text[i];
    } else {
        for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
            memcpy(&word, text + i, sizeof word);
            state = weir_hash_fold(state, word);
        }
        memcpy(&word, text + length - sizeof word, sizeof word);
    }
    return weir_hash_word(weir_hash_fold(state, word));
}

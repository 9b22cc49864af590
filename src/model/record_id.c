/* Darshan's record id: Bob Jenkins' lookup8 hash of the name, with seed 0. */
#include "model/record.h"

#include <endian.h>
#include <string.h>

enum { BLOCK = 24 };

static void absorb(uint64_t state[3], const void *bytes, size_t length, int last_word_shift)
{
    static const int shifts[4][3] = {{43, 9, 8}, {38, 23, 5}, {35, 49, 11}, {12, 18, 22}};
    uint64_t words[3] = {0};
    memcpy(words, bytes, length);
    uint64_t a = state[0] + le64toh(words[0]);
    uint64_t b = state[1] + le64toh(words[1]);
    uint64_t c = state[2] + (le64toh(words[2]) << last_word_shift);
    for (int round = 0; round < 4; round++) {
        a = (a - b - c) ^ (c >> shifts[round][0]);
        b = (b - c - a) ^ (a << shifts[round][1]);
        c = (c - a - b) ^ (b >> shifts[round][2]);
    }
    state[0] = a;
    state[1] = b;
    state[2] = c;
}

uint64_t weir_record_id(const char *name, size_t length)
{
    uint64_t state[3] = {0, 0, 0x9E3779B97F4A7C13};
    size_t left = length;
    for (; left >= BLOCK; left -= BLOCK, name += BLOCK)
        absorb(state, name, BLOCK, 0);
    state[2] += length;
    absorb(state, name, left, 8);
    return state[2];
}

/* Sums up the contiguous pieces of a type map, in its order, without listing them. */
#pragma once

#include <stdint.h>

#pragma GCC visibility push(hidden)

/* Zeros are an empty map. Offsets may be negative, so all arithmetic wraps. */
struct weir_pieces {
    uint64_t count, bytes;
    uint64_t start, end;        /* of the first piece, and of the last */
    uint64_t first, last;       /* their lengths, which a neighbour may yet add to */
    uint64_t shortest, longest; /* of those between; 0 if there are none */
};

struct weir_pieces weir_pieces_one(uint64_t start, uint64_t length);

/* Appends `times` copies of `item`, which lie at `offset` and then `stride` apart. */
void weir_pieces_append(struct weir_pieces *pieces, const struct weir_pieces *item, uint64_t offset,
                        uint64_t times, uint64_t stride);

/* Takes the first and last pieces into the shortest and longest, once nothing more can join. */
void weir_pieces_close(struct weir_pieces *pieces);

#pragma GCC visibility pop

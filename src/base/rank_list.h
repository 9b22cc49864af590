/* Ranks as text: "rank 3", "ranks 0-2, 7", with a count in place of those that are too many. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct weir_rank_list {
    char text[384];
};

/* Sorts the ranks, of which there must be one at least. */
struct weir_rank_list weir_rank_list(int64_t *ranks, size_t count);

/* The collector runs in a process of its own and deletes nothing until the log is whole, so when
 * memory runs out it can simply stop. */
#pragma once

#include "base/index.h"
#include "base/vector.h"

#include <stdio.h>
#include <stdlib.h>

static inline void *weir_sure(void *memory)
{
    if (!memory) {
        fputs("weir: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* The number of a key, which is added if it is new. */
static inline size_t weir_number_in(struct weir_index *index, uint64_t key)
{
    size_t number = weir_index_add(index, key);
    if (number == WEIR_ABSENT)
        weir_sure(NULL);
    return number;
}

/* Appends a zeroed item to a vector and gives its address. */
#define weir_append(vector) ((__typeof__((vector)->items))weir_sure(weir_vector_add(vector, 1)))

/* The vector must not grow meanwhile. */
#define weir_each(item, vector)                                                                    \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items;                                   \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

#define weir_sort(vector, compare)                                                                 \
    ((vector)->count                                                                               \
         ? qsort((vector)->items, (vector)->count, sizeof(__typeof__(*(vector)->items)), compare)  \
         : (void)0)

#define WEIR_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

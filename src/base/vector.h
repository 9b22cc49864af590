/* A growing array of any type. Start from zeros, and free `items` when done. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define WEIR_VECTOR(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends `more` zeroed items and gives the first, or NULL if memory ran out. Items may move. */
#define weir_vector_add(vector, more)                                                              \
    ((__typeof__((vector)->items))weir_vector_extend(&(vector)->items, &(vector)->count,           \
                                                     &(vector)->capacity, more,                    \
                                                     sizeof(__typeof__(*(vector)->items))))

void *weir_vector_extend(void *items_address, size_t *count, size_t *capacity, size_t more,
                         size_t item_size);

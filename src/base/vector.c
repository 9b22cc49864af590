/* Growth of vectors. */
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

void *weir_vector_extend(void *items_address, size_t *count, size_t *capacity, size_t more,
                         size_t item_size)
{
    char *items;
    memcpy(&items, items_address, sizeof items);
    if (!items || more > *capacity - *count) {
        size_t wanted;
        if (__builtin_add_overflow(*capacity * 2 + 8, more, &wanted) ||
            !(items = reallocarray(items, wanted, item_size)))
            return NULL;
        memcpy(items_address, &items, sizeof items);
        *capacity = wanted;
    }
    *count += more;
    return memset(items + (*count - more) * item_size, 0, more * item_size);
}

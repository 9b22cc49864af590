/* The memory of a column's values. Large tables lie in huge pages, since faulting in small ones
 * would take longer than reading the log. */
#include "array.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static char *map(size_t size)
{
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

void weir_array_free_values(struct weir_array *array)
{
    if (array->is_mapped)
        munmap(array->values, array->room);
    else
        free(array->values);
}

static void move(struct weir_array *array, char *pages, size_t room)
{
    memcpy(pages, array->values, weir_array_value_count(array) * weir_array_width(array));
    weir_array_free_values(array);
    array->values = pages;
    array->room = room;
    array->is_mapped = true;
}

static size_t room_for(const struct weir_array *array, size_t length)
{
    return (length + 1) * weir_array_width(array);
}

static bool grow(struct weir_array *array, size_t room)
{
    void *values;
    if (array->is_mapped) {
        room = round_up(room, room < HUGE_PAGE ? (size_t)getpagesize() : HUGE_PAGE);
        if ((values = mremap(array->values, array->room, room, MREMAP_MAYMOVE)) == MAP_FAILED)
            return false;
    } else if (room >= HUGE_PAGE) {
        room = round_up(room, HUGE_PAGE);
        if (!(values = map(room)))
            return false;
        move(array, values, room);
    } else if (!(values = realloc(array->values, room))) {
        return false;
    }
    array->values = values;
    array->room = room;
    return true;
}

/* Unlike a vector's, the new items are not zeroed: that would be a second pass over a trace. */
bool weir_array_lengthen(struct weir_array *array, size_t count)
{
    size_t needed = room_for(array, array->length + count);
    if (needed > array->room && !grow(array, needed > 2 * array->room ? needed : 2 * array->room))
        return false;
    array->length += count;
    return true;
}

/* Each column has whole pages of one mapping, so it can still grow and be freed alone. */
void weir_array_expect_rows(struct weir_array *table, size_t count)
{
    size_t page = (size_t)getpagesize(), columns = table->children.count, total = 0;
    for (size_t i = 0; i < columns; i++)
        total += round_up(room_for(table->children.items[i], count), page);
    if (total < HUGE_PAGE || count < table->length)
        return;
    total = round_up(total, HUGE_PAGE);
    char *pages = map(total);
    for (size_t i = 0, used = 0; pages && i < columns; i++) {
        struct weir_array *column = table->children.items[i];
        move(column, pages + used,
             i + 1 < columns ? round_up(room_for(column, count), page) : total - used);
        used += column->room;
    }
}

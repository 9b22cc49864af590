/* Builds columns, and frees them after their last holder. */
#include "array.h"

#include "base/hash.h"
#include "weir/format.h"

#include <stdlib.h>
#include <string.h>

static bool has_offsets(const struct weir_array *array)
{
    return array->kind == WEIR_ARRAY_LABELS || array->kind == WEIR_ARRAY_LIST;
}

size_t weir_array_width(const struct weir_array *array)
{
    return array->kind == WEIR_ARRAY_TEXT ? sizeof(int32_t) : sizeof(int64_t);
}

size_t weir_array_value_count(const struct weir_array *array)
{
    return array->kind == WEIR_ARRAY_TABLE ? 0 : array->length + has_offsets(array);
}

static struct weir_array *new_array(enum weir_array_kind kind, const char *name,
                                    const char *description)
{
    struct weir_array *array = malloc(sizeof *array);
    /* Even an empty column has an address, and a first offset. */
    void *values = calloc(1, sizeof(int64_t));
    if (!array || !values) {
        free(array);
        free(values);
        return NULL;
    }
    *array =
        (struct weir_array){1, kind, name, description, .room = sizeof(int64_t), .values = values};
    return array;
}

struct weir_array *weir_array_new_table(void)
{
    return new_array(WEIR_ARRAY_TABLE, "", "");
}

struct weir_array *weir_array_hold(struct weir_array *array)
{
    array->holders++;
    return array;
}

/* NOLINTNEXTLINE(misc-no-recursion): a table, a column, and its labels or items */
void weir_array_drop(struct weir_array *array)
{
    if (!array || --array->holders)
        return;
    for (size_t i = 0; i < array->children.count; i++)
        weir_array_drop(array->children.items[i]);
    weir_index_free(&array->labels);
    free(array->children.items);
    free(array->bytes.items);
    weir_array_free_values(array);
    free(array);
}

static struct weir_array *add_child(struct weir_array *parent, struct weir_array_column column)
{
    struct weir_array **place = weir_vector_add(&parent->children, 1);
    return place ? *place = new_array(column.kind, column.name, column.description) : NULL;
}

bool weir_array_add_column(struct weir_array *table, struct weir_array_column column)
{
    struct weir_array *added = add_child(table, column);
    if (added && column.kind == WEIR_ARRAY_TEXT)
        return add_child(added, (struct weir_array_column){WEIR_ARRAY_LABELS, "", ""});
    if (added && column.kind == WEIR_ARRAY_LIST)
        return add_child(added, (struct weir_array_column){WEIR_ARRAY_KEY, "item", ""});
    return added;
}

bool weir_array_add_rows(struct weir_array *table, size_t count)
{
    for (size_t i = 0; i < table->children.count; i++)
        if (!weir_array_lengthen(table->children.items[i], count))
            return false;
    table->length += count;
    return true;
}

void weir_array_keep_rows(struct weir_array *table, size_t count)
{
    for (size_t i = 0; i < table->children.count; i++)
        table->children.items[i]->length = count;
    table->length = count;
}

/* pandas wants labels to differ, so they are compared as they are stored: escaped. */
bool weir_array_encode(struct weir_array *column, const char *text, int32_t *code)
{
    *code = WEIR_UNKNOWN;
    if (!text || !*text)
        return true;
    struct weir_array *labels = column->children.items[0];
    size_t start = labels->bytes.count, room = strlen(text) * WEIR_ESCAPE_GROWTH + 1;
    char *label = weir_vector_add(&labels->bytes, room);
    if (!label)
        return false;
    size_t size = weir_escape(text, WEIR_ESCAPE_INVALID, label, room), number;
    labels->bytes.count = start;
    for (uint64_t key = weir_hash_text(0, label, size);; key++) {
        number = weir_index_add(&labels->labels, key);
        if (number >= labels->length)
            break;
        const int64_t *bounds = (int64_t *)labels->values + number;
        if ((size_t)(bounds[1] - bounds[0]) == size &&
            memcmp(labels->bytes.items + bounds[0], label, size) == 0) {
            *code = (int32_t)number;
            return true;
        }
    }
    if (number > INT32_MAX || !weir_array_lengthen(labels, 1))
        return false;
    labels->bytes.count += size;
    ((int64_t *)labels->values)[labels->length] = (int64_t)labels->bytes.count;
    *code = (int32_t)number;
    return true;
}

bool weir_array_set_list(struct weir_array *column, size_t row, const int64_t *items, size_t count)
{
    struct weir_array *all = column->children.items[0];
    if (!weir_array_lengthen(all, count))
        return false;
    if (count)
        memcpy((int64_t *)all->values + all->length - count, items, count * sizeof *items);
    ((int64_t *)column->values)[row + 1] = (int64_t)all->length;
    return true;
}

/* Gathers the rows of LUSTRE into a layout for each file. */
#include "weir/stripes.h"

#include "base/vector.h"
#include "log/reader.h"

#include <stdlib.h>
#include <string.h>

struct file {
    struct weir_striping view;
    WEIR_VECTOR(struct weir_component) components; /* each owns its targets */
};

struct weir_stripes {
    struct weir_index ids;
    WEIR_VECTOR(struct file) files; /* for each of the ids */
};

static void empty(struct file *file)
{
    while (file->components.count)
        free((int64_t *)file->components.items[--file->components.count].targets);
    file->view.count = 0;
}

/* A file with no components has one row, numbered 0. */
static bool take_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct weir_stripes *stripes = context;
    const union weir_value *values = weir_cursor_values(row);
    struct file *file = weir_index_item(&stripes->ids, &stripes->files, weir_cursor_id(row), NULL);
    if (!file)
        return weir_fail_memory(error);
    if (values[LUSTRE_COMPONENT].integer <= 1)
        empty(file);
    if (values[LUSTRE_COMPONENT].integer < 1)
        return true;
    size_t count;
    const int64_t *targets = weir_cursor_list(row, 0, &count);
    struct weir_component *component = weir_vector_add(&file->components, 1);
    int64_t *kept = component ? calloc(count + 1, sizeof *kept) : NULL;
    if (!kept)
        return weir_fail_memory(error);
    if (count)
        memcpy(kept, targets, count * sizeof *kept);
    *component =
        (struct weir_component){values[LUSTRE_EXT_START].integer, values[LUSTRE_EXT_END].integer,
                                values[LUSTRE_STRIPE_SIZE].integer, kept, count};
    file->view = (struct weir_striping){file->components.items, file->components.count};
    return true;
}

struct weir_stripes *weir_stripes_new(const struct weir_log *log, struct weir_error *error)
{
    const struct weir_section *lustre = weir_log_find_section(log, "LUSTRE");
    struct weir_stripes *stripes = calloc(1, sizeof *stripes);
    if (!stripes)
        weir_source_no_memory(&log->source, error);
    else if (!lustre || !lustre->module ||
             weir_section_visit(lustre, WEIR_RECORDS, take_row, stripes, error))
        return stripes;
    weir_stripes_free(stripes);
    return NULL;
}

void weir_stripes_free(struct weir_stripes *stripes)
{
    if (!stripes)
        return;
    for (size_t i = 0; i < stripes->files.count; i++) {
        empty(&stripes->files.items[i]);
        free(stripes->files.items[i].components.items);
    }
    free(stripes->files.items);
    weir_index_free(&stripes->ids);
    free(stripes);
}

const struct weir_striping *weir_stripes_find(const struct weir_stripes *stripes, uint64_t id)
{
    size_t number = weir_index_find(&stripes->ids, id);
    return number == WEIR_ABSENT ? NULL : &stripes->files.items[number].view;
}

/* Finds a table's counters once, then copies them out of each row. */
#include "analysis/scan.h"

#include "base/amount.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

struct binding {
    const struct weir_scan *scan;
    size_t count;
    int counters[]; /* for each field, or -1 */
};

static void *member(const struct weir_scan *scan, size_t field)
{
    return (char *)scan->row + scan->fields[field].offset;
}

static void clear(enum weir_type type, void *place)
{
    if (type == WEIR_TYPE_INTEGER)
        *(int64_t *)place = WEIR_UNKNOWN;
    else if (type == WEIR_TYPE_REAL)
        *(double *)place = WEIR_UNKNOWN;
    else
        *(const char **)place = "";
}

static void add(enum weir_type type, union weir_value value, void *place)
{
    if (type == WEIR_TYPE_INTEGER)
        weir_add_count(place, value.integer);
    else if (type == WEIR_TYPE_REAL)
        weir_add_seconds(place, value.real);
    else
        *(const char **)place = value.text;
}

static bool fill_and_visit(const struct weir_cursor *cursor, void *context,
                           struct weir_error *error)
{
    const struct binding *binding = context;
    const struct weir_scan *scan = binding->scan;
    const union weir_value *values = weir_cursor_values(cursor);
    for (size_t i = 0; i < binding->count; i++)
        clear(scan->fields[i].type, member(scan, i));
    for (size_t i = 0; i < binding->count; i++)
        if (binding->counters[i] >= 0)
            add(scan->fields[i].type, values[binding->counters[i]], member(scan, i));
    return !scan->visit || scan->visit(cursor, scan->context, error);
}

const struct weir_module *weir_scan_module(const struct weir_log *log, const char *name)
{
    const struct weir_section *section = weir_log_find_section(log, name);
    return section ? weir_section_module(section) : NULL;
}

int weir_scan_counter(const struct weir_module *module, const char *start, const char *end)
{
    char name[96];
    if (!module || strlen(start) + strlen(end) >= sizeof name)
        return -1;
    stpcpy(stpcpy(name, start), end);
    return weir_counter_find(module, name);
}

static int find(const struct weir_module *module, const char *prefix,
                const struct weir_field *field)
{
    int counter = weir_scan_counter(module, prefix, field->counter);
    return counter >= 0 && weir_counter_type(module, counter) == field->type ? counter : -1;
}

bool weir_scan_run(const struct weir_log *log, const struct weir_scan *scan,
                   struct weir_error *error)
{
    const struct weir_section *section = weir_log_find_section(log, scan->module);
    if (!section || !weir_section_module(section))
        return true;
    size_t count = 0;
    while (scan->fields[count].counter)
        count++;
    struct binding *binding = malloc(sizeof *binding + count * sizeof *binding->counters);
    if (!binding)
        return weir_fail_memory(error);
    binding->scan = scan;
    binding->count = count;
    for (size_t i = 0; i < count; i++)
        binding->counters[i] = find(weir_section_module(section), scan->prefix, &scan->fields[i]);
    bool is_done = weir_section_visit(section, scan->rows, fill_and_visit, binding, error);
    free(binding);
    return is_done;
}

void weir_scan_keep_texts(const struct weir_field *fields, void *row, struct weir_prose *prose)
{
    for (const struct weir_field *field = fields; field->counter; field++) {
        const char **text = (const char **)((char *)row + field->offset);
        if (field->type == WEIR_TYPE_TEXT)
            *text = **text ? weir_prose_text(prose, "%s", *text) : "";
    }
}

int weir_scan_integer(const struct weir_log *log, const char *name, const char *end)
{
    const struct weir_module *module = weir_scan_module(log, name);
    int found = weir_scan_counter(module, name, end);
    return found >= 0 && weir_counter_type(module, found) == WEIR_TYPE_INTEGER ? found : -1;
}

/* Tells the user what an input has and the new log will lack. */
#include "log/encoder.h"
#include "log/reader.h"
#include "log/table_reader.h"
#include "rewrite/rewrite.h"

#define NO_PLACE "a plain Darshan log has no place for"
#define UNREADABLE "this release cannot read"

static void note(struct weir_rewrite *rewrite, const char *start, const char *end, const char *why)
{
    weir_rewrite_note(rewrite,
                      weir_rewrite_text(rewrite, "left out %s%s, which %s", start, end, why));
}

static bool holds(const struct weir_record_layout *layout, int counter)
{
    for (const struct weir_record_field *field = layout->fields; field->size; field++)
        if (field->counter == counter)
            return true;
    return false;
}

static void note_section(struct weir_rewrite *rewrite, const struct weir_section *section)
{
    const struct weir_module *module = section->module;
    if (!module)
        note(rewrite, "the module ", section->name, UNREADABLE);
    else if (module->slot < 0 && !rewrite->keeps_trailer)
        note(rewrite, module->name, " records", NO_PLACE);
    if (!module || module->slot < 0 || !section->layout)
        return;
    const struct weir_record_layout *written = weir_layout_written(module);
    if (section->layout->traits & ~written->traits & WEIR_TRAIT_THREADS)
        note(rewrite, module->name, " thread ids", NO_PLACE);
    for (int i = 0; i < module->counter_count && section->layout != written; i++)
        if (holds(section->layout, i) && !holds(written, i))
            note(rewrite, module->counters[i].name, "", NO_PLACE);
}

void weir_rewrite_note_losses(struct weir_rewrite *rewrite, const struct weir_log *log)
{
    for (size_t i = 0; i < log->sections.count; i++)
        note_section(rewrite, &log->sections.items[i]);
    for (int table = 0; table < WEIR_TABLES && rewrite->keeps_trailer; table++) {
        if (!log->trailer.known[table])
            continue;
        struct weir_scan columns = log->trailer.known[table]->columns;
        for (const char *name; (name = weir_table_next_unknown(table, &columns));)
            note(rewrite, "the column ", name, UNREADABLE);
    }
}

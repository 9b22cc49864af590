/* Adds the trailer's sections to an open log, and the text that the Darshan part altered. */
#include "log/reader.h"
#include "log/table_reader.h"

#include <string.h>

typedef void take_row(struct weir_log *log, const union weir_value *row);

static void take_job(struct weir_log *log, const union weir_value *row)
{
    /* Only the first line stays, which announces the trailer. */
    log->metadata.count = 1;
    log->command = weir_log_keep(log, row[0].text, strlen(row[0].text));
    weir_log_add_metadata(log, row[1].text);
}

static void take_mount(struct weir_log *log, const union weir_value *row)
{
    weir_log_add_mount(log, row[0].text, row[1].text);
}

static void take_name(struct weir_log *log, const union weir_value *row)
{
    size_t *place = weir_log_name_place(log, (uint64_t)row[0].integer);
    if (place)
        *place = weir_log_keep(log, row[1].text, strlen(row[1].text));
}

static bool take_table(struct weir_log *log, int table, take_row *take, struct weir_error *error)
{
    if (!log->trailer.known[table])
        return true;
    struct weir_table_reader *reader = weir_table_reader_open(&log->trailer, table, error);
    enum weir_step step = WEIR_STEP_FAILED;
    union weir_value row[2];
    while (reader && (step = weir_table_reader_next(reader, row, error)) == WEIR_STEP_ROW) {
        take(log, row);
        if (!weir_log_check_texts(log, error))
            break;
    }
    weir_table_reader_close(reader);
    return step == WEIR_STEP_END;
}

static bool add_section(struct weir_log *log, const struct weir_stored_table *table,
                        struct weir_error *error)
{
    const struct weir_module *module =
        table->known_as < 0 ? NULL : weir_table_module(table->known_as);
    if (module && weir_log_find_section(log, module->name))
        return true;
    struct weir_section section = {
        .name = module ? module->name : table->name,
        .module = module,
        .slot = -1,
        .version = WEIR_TRAILER_VERSION,
        .extent.length = table->size,
    };
    return weir_log_add_section(log, section, error);
}

static bool add_sections(struct weir_log *log, struct weir_error *error)
{
    const struct weir_trailer *trailer = &log->trailer;
    for (int table = WEIR_TABLE_RECORDS; table < WEIR_TABLES; table++)
        if (trailer->known[table] && !add_section(log, trailer->known[table], error))
            return false;
    for (size_t i = 0; i < trailer->tables.count; i++)
        if (trailer->tables.items[i].known_as < 0 &&
            !add_section(log, &trailer->tables.items[i], error))
            return false;
    return true;
}

bool weir_trailer_read(struct weir_log *log, struct weir_error *error)
{
    if (!weir_trailer_open(&log->trailer, log->darshan_length, error))
        return false;
    if (log->trailer.known[WEIR_TABLE_JOB])
        log->mounts.count = 0;
    return add_sections(log, error) && take_table(log, WEIR_TABLE_JOB, take_job, error) &&
           take_table(log, WEIR_TABLE_MOUNT, take_mount, error) &&
           take_table(log, WEIR_TABLE_NAME, take_name, error);
}

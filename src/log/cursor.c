/* Streams the rows of a section, from a region of the Darshan part or a table of the trailer. */
#include "log/cursor.h"

#include <stdio.h>
#include <stdlib.h>

struct weir_cursor *weir_cursor_open(const struct weir_section *section, enum weir_rows rows,
                                     struct weir_error *error)
{
    const struct weir_log *log = section->log;
    if (!section->module) {
        weir_section_refuse(section, error);
        return NULL;
    }
    struct weir_cursor *cursor = calloc(1, sizeof *cursor);
    if (!cursor) {
        weir_source_no_memory(&log->source, error);
        return NULL;
    }
    cursor->section = section;
    cursor->step = WEIR_STEP_ROW;
    cursor->first_key = rows == WEIR_DETAIL ? WEIR_KEY_PROCESS : WEIR_KEY_ID;
    cursor->row[WEIR_KEY_PROCESS].integer = WEIR_UNKNOWN;
    snprintf(cursor->part, sizeof cursor->part, "the %s module", section->name);
    int tables = rows == WEIR_DETAIL ? WEIR_TABLE_DETAIL : WEIR_TABLE_RECORDS;
    weir_layout_clear(section->module, weir_cursor_row(cursor));
    if (rows == WEIR_RECORDS && (section->slot >= 0 || section->layout))
        cursor->region =
            weir_region_open(&log->source, section->extent, log->compression, cursor->part, error);
    else
        cursor->table =
            weir_table_reader_open(&log->trailer, tables + (int)section->module->id, error);
    if (cursor->region || cursor->table)
        return cursor;
    free(cursor);
    return NULL;
}

void weir_cursor_close(struct weir_cursor *cursor)
{
    if (!cursor)
        return;
    weir_region_close(cursor->region);
    weir_table_reader_close(cursor->table);
    free(cursor->words.items);
    free(cursor);
}

static enum weir_step read_row(struct weir_cursor *cursor, struct weir_error *error)
{
    enum weir_step step =
        cursor->region
            ? weir_darshan_row(cursor, error)
            : weir_table_reader_next(cursor->table, cursor->row + cursor->first_key, error);
    int64_t rank = weir_cursor_rank(cursor);
    if (step != WEIR_STEP_ROW || (rank >= WEIR_ALL_RANKS && rank < cursor->section->log->ranks))
        return step;
    weir_source_damaged(&cursor->section->log->source, cursor->part,
                        "a record's rank is outside the job", error);
    return WEIR_STEP_FAILED;
}

/* A failure is final, so that going on past it can never look like a sound end. */
enum weir_step weir_cursor_next(struct weir_cursor *cursor, struct weir_error *error)
{
    if (cursor->step == WEIR_STEP_ROW)
        cursor->step = read_row(cursor, &cursor->failure);
    if (cursor->step == WEIR_STEP_FAILED)
        *error = cursor->failure;
    return cursor->step;
}

bool weir_section_visit(const struct weir_section *section, enum weir_rows rows,
                        weir_visitor *visit, void *context, struct weir_error *error)
{
    if (!section)
        return true;
    struct weir_cursor *cursor = weir_cursor_open(section, rows, error);
    enum weir_step step = WEIR_STEP_FAILED;
    while (cursor && (step = weir_cursor_next(cursor, error)) == WEIR_STEP_ROW)
        if (!visit(cursor, context, error))
            break;
    weir_cursor_close(cursor);
    return step == WEIR_STEP_END;
}

uint64_t weir_cursor_id(const struct weir_cursor *cursor)
{
    return (uint64_t)cursor->row[WEIR_KEY_ID].integer;
}

int64_t weir_cursor_rank(const struct weir_cursor *cursor)
{
    return cursor->row[WEIR_KEY_RANK].integer;
}

int64_t weir_cursor_process(const struct weir_cursor *cursor)
{
    return cursor->row[WEIR_KEY_PROCESS].integer;
}

const union weir_value *weir_cursor_values(const struct weir_cursor *cursor)
{
    return cursor->row + WEIR_KEYS;
}

const int64_t *weir_cursor_list(const struct weir_cursor *cursor, int list, size_t *length)
{
    *length = cursor->lists[list].count;
    return *length ? cursor->words.items + cursor->lists[list].first : NULL;
}

bool weir_cursor_events(struct weir_cursor *cursor, struct weir_trace_event *events, size_t *count,
                        struct weir_error *error)
{
    if (cursor->step != WEIR_STEP_ROW)
        *count = 0;
    else if (!weir_darshan_events(cursor, events, count, &cursor->failure))
        cursor->step = WEIR_STEP_FAILED;
    if (cursor->step == WEIR_STEP_FAILED)
        *error = cursor->failure;
    return cursor->step != WEIR_STEP_FAILED;
}

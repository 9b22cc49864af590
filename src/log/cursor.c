/* Streams the rows of a section, from a region of the Darshan part or a table of the trailer. */
#include "log/reader.h"
#include "log/region.h"
#include "log/table_reader.h"

#include <stdio.h>
#include <stdlib.h>

struct weir_cursor {
    const struct weir_section *section;
    char part[64];                   /* for errors */
    struct weir_region *region;      /* one of these two is set */
    struct weir_table_reader *table; /* in which only detail starts at the process */
    int first_key;
    enum weir_step step;
    struct weir_error failure;
    union weir_value row[WEIR_MOST_COLUMNS];
    WEIR_VECTOR(int64_t) bins; /* writes, then reads */
};

struct weir_cursor *weir_cursor_open(const struct weir_section *section, enum weir_rows rows,
                                     struct weir_error *error)
{
    const struct weir_log *log = section->log;
    if (!section->module) {
        weir_fail(error, "%s: cannot read the %s module", log->source.path, section->name);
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
    if (rows == WEIR_RECORDS && section->slot >= 0)
        cursor->region = weir_region_open(&log->source, section->extent, cursor->part, error);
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
    free(cursor->bins.items);
    free(cursor);
}

static bool damaged(const struct weir_cursor *cursor, const char *cause, struct weir_error *error)
{
    return weir_source_damaged(&cursor->section->log->source, cursor->part, cause, error);
}

static bool read_heatmap(struct weir_cursor *cursor, struct weir_error *error)
{
    struct weir_darshan_heat heat;
    if (!weir_region_read(cursor->region, sizeof heat, &heat, error))
        return false;
    if (heat.bin_count < 0 || heat.bin_count > WEIR_DARSHAN_MOST_BINS)
        return damaged(cursor, "an impossible number of bins", error);
    cursor->row[WEIR_KEYS + HEATMAP_F_BIN_WIDTH_SECONDS].real = heat.bin_width;
    cursor->bins.count = 0;
    int64_t *bins = weir_vector_add(&cursor->bins, (size_t)heat.bin_count * WEIR_DIRECTIONS);
    if (!bins)
        return weir_source_no_memory(&cursor->section->log->source, error);
    return weir_region_read(cursor->region, cursor->bins.count * sizeof *bins, bins, error);
}

static enum weir_step read_record(struct weir_cursor *cursor, struct weir_error *error)
{
    const struct weir_module *module = cursor->section->module;
    enum weir_step step = weir_region_next(cursor->region, sizeof(struct weir_darshan_base),
                                           cursor->row + WEIR_KEY_ID, error);
    if (step != WEIR_STEP_ROW)
        return step;
    size_t size = (size_t)module->counter_count * sizeof *cursor->row;
    bool is_read = module->id == WEIR_HEATMAP
                       ? read_heatmap(cursor, error)
                       : weir_region_read(cursor->region, size, cursor->row + WEIR_KEYS, error);
    return is_read ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
}

static enum weir_step read_row(struct weir_cursor *cursor, struct weir_error *error)
{
    enum weir_step step =
        cursor->region
            ? read_record(cursor, error)
            : weir_table_reader_next(cursor->table, cursor->row + cursor->first_key, error);
    int64_t rank = weir_cursor_rank(cursor);
    if (step != WEIR_STEP_ROW || (rank >= WEIR_ALL_RANKS && rank < cursor->section->log->ranks))
        return step;
    damaged(cursor, "a record's rank is outside the job", error);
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

size_t weir_cursor_bin_count(const struct weir_cursor *cursor)
{
    return cursor->bins.count / WEIR_DIRECTIONS;
}

const int64_t *weir_cursor_bins(const struct weir_cursor *cursor, enum weir_direction direction)
{
    if (cursor->bins.count == 0)
        return NULL;
    return cursor->bins.items + (direction == WEIR_READ ? weir_cursor_bin_count(cursor) : 0);
}

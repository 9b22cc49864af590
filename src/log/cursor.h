/* What lies behind a cursor, for the files that read its rows. */
#pragma once

#include "log/layout.h"
#include "log/reader.h"
#include "log/table_reader.h"

struct weir_cursor {
    const struct weir_section *section;
    char part[64];                   /* for errors */
    struct weir_region *region;      /* one of these two is set */
    struct weir_table_reader *table; /* in which only detail starts at the process */
    int first_key;
    enum weir_step step;
    struct weir_error failure;
    uint64_t records; /* read so far */
    char texts[WEIR_LAYOUT_TEXT_ROOM];
    WEIR_VECTOR(int64_t) words; /* the part of a record that varies in length */
    struct weir_list {
        size_t first, count; /* of `words` */
    } lists[WEIR_MOST_LISTS];
    int64_t events[WEIR_DIRECTIONS]; /* of a trace, yet to be read */
    struct weir_darshan_heat first_heat;
    struct {
        int64_t stored, used; /* components of a LUSTRE record */
    } file;
    union weir_value row[WEIR_MOST_COLUMNS];
};

/* Reads a row from a region of the Darshan part. */
enum weir_step weir_darshan_row(struct weir_cursor *cursor, struct weir_error *error);

/* Reads the events that `events` says are left, or as many as there is room for. */
bool weir_darshan_events(struct weir_cursor *cursor, struct weir_trace_event *events, size_t *count,
                         struct weir_error *error);

/* These read what follows a record's base. */
bool weir_darshan_fields(struct weir_cursor *cursor, struct weir_error *error);
bool weir_darshan_words(struct weir_cursor *cursor, int64_t count, struct weir_error *error);
bool weir_lustre_record(struct weir_cursor *cursor, struct weir_error *error);

/* Moves on to the next component of a LUSTRE record, if it has one. */
bool weir_lustre_next(struct weir_cursor *cursor);

static inline union weir_value *weir_cursor_row(struct weir_cursor *cursor)
{
    return cursor->row + WEIR_KEYS;
}

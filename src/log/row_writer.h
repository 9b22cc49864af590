/* Stores rows as the records of Darshan's modules, and holds them to the rules of its tools. */
#pragma once

#include "log/darshan_writer.h"
#include "model/record.h"
#include "weir/log.h"

/* Start from zeros. */
struct weir_row_writer {
    struct weir_darshan_writer darshan;
    struct weir_darshan_heat heat; /* the shape that all heat maps must share */
    bool has_heading[WEIR_DARSHAN_SLOTS];
    struct {
        int64_t count;
        struct weir_bytes components, targets;
    } file; /* the LUSTRE record being gathered */
    struct {
        int slot;
        int64_t events[WEIR_DIRECTIONS]; /* still to come */
    } trace;
};

/* These return NULL, or what is wrong. `lists` may be NULL if they are empty. */
const char *weir_row_writer_add(struct weir_row_writer *rows, const struct weir_record *record,
                                const struct weir_numbers *lists);
const char *weir_row_writer_events(struct weir_row_writer *rows,
                                   const struct weir_trace_event *events, size_t count);
const char *weir_row_writer_finish(struct weir_row_writer *rows,
                                   const struct weir_darshan_job *job);

void weir_row_writer_free(struct weir_row_writer *rows);

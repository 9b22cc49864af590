/* The walk over a trace's events, which every format shares. */
#pragma once

#include "cli/dump_stripes.h"

struct weir_trace {
    struct weir_dump *dump;
    const struct weir_section *section;
    const struct weir_cursor *row;
    const struct weir_dxt_record *record; /* what the lines of text need of the row */
    bool is_posix;
    uint64_t row_number;                  /* from 1 */
    const struct weir_striping *striping; /* of the row's file, or NULL */
    struct weir_text head;                /* the start of the row's lines; empty when it begins */
    /* The batch in hand. All are of one direction, in which the first has this number. */
    struct weir_trace_event events[256];
    size_t count;
    int64_t segment;
    /* A second pass over the section, for what must be printed before a row's events. */
    struct weir_cursor *scout;
    uint64_t scout_row_number;
};

struct weir_trace_printer {
    /* Called for each row, with its first batch, which may be empty. */
    bool (*begin_row)(struct weir_trace *trace, struct weir_error *error);
    /* Fails only if the output does. */
    bool (*print_batch)(struct weir_trace *trace);
};

bool weir_trace_print(struct weir_dump *dump, const struct weir_section *section,
                      const struct weir_trace_printer *printer, struct weir_error *error);

/* The two halves of the printer of text, which need no section or row. */
void weir_dxt_begin_record(struct weir_trace *trace, size_t threads);
bool weir_dxt_print(struct weir_trace *trace);

/* Counts the distinct threads of the row's events. */
bool weir_trace_count_threads(struct weir_trace *trace, size_t *count, struct weir_error *error);

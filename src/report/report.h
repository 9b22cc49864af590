/* A log as one HTML page. The page's script draws it from the JSON that these gather. */
#pragma once

#include "analysis/grid.h"
#include "json/json.h"

/* Errors in writing are left in `out`. */
bool weir_report_write(const struct weir_log *log, const char *log_name, FILE *out,
                       struct weir_error *error);

/* The rest is for the files of this folder. What gives NULL has run out of memory, unless it has
 * worded another cause in an error. */

struct weir_report {
    const struct weir_log *log;
    const struct weir_summary *summary;
};

/* Each section keeps within `room`, in bytes of the page. */
json_t *weir_report_activity(const struct weir_report *report, size_t room,
                             struct weir_error *error);
json_t *weir_report_offsets(const struct weir_report *report, size_t room,
                            struct weir_error *error);
json_t *weir_report_sizes(const struct weir_report *report, size_t room, struct weir_error *error);
json_t *weir_report_peers(const struct weir_report *report, size_t room, struct weir_error *error);
json_t *weir_report_files(const struct weir_report *report, size_t room, struct weir_error *error);
json_t *weir_report_topic(const struct weir_report *report, const char *name, size_t room,
                          struct weir_error *error);

/* A table's columns, notes and first rows. */
json_t *weir_report_table(const struct weir_report *report, struct weir_table *table, size_t room,
                          struct weir_error *error);
json_t *weir_report_row(const struct weir_report *report, const struct weir_topic *topic,
                        const struct weir_row *row);

/* A grid's axes and cells, or null if it is empty. */
json_t *weir_report_grid(const struct weir_grid *grid);

/* Shortens long text and long lists within a value, and returns that. An object whose lists lose
 * entries gets a "trimmed", which counts them by key. */
json_t *weir_report_trimmed(json_t *value);

/* Takes over the item. If it fits in the room it is appended, and otherwise the room becomes 0. */
json_t *weir_report_listed(json_t *list, json_t *item, size_t *room);

/* Writes a value so that nothing in it can end an element, and returns its size. With a NULL `out`
 * it only measures. */
size_t weir_report_put(const json_t *value, FILE *out);

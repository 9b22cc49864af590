/* Figures and text from a log as JSON values. Unknown is null, and a lack of memory gives NULL. */
#pragma once

#include "weir/summary.h"
#include "weir/table.h"

#include <jansson.h>

json_t *weir_json_text(const char *bytes);
json_t *weir_json_count(int64_t value);
json_t *weir_json_real(double value);
json_t *weir_json_note(const struct weir_note *note);

/* Takes over both, either of which may be NULL. */
json_t *weir_json_appended(json_t *array, json_t *item);
json_t *weir_json_with(json_t *object, const char *key, json_t *value);

/* What `weir summary --json` prints. */
json_t *weir_json_summary(const struct weir_summary *summary, const char *log_path);
json_t *weir_json_finding(const struct weir_finding *finding);

/* What `weir diff --json` prints, given the paths of both logs. */
struct weir_comparison;
json_t *weir_json_comparison(const struct weir_comparison *comparison, char *const paths[]);

/* The pieces of what `weir show --json` prints. */
json_t *weir_json_columns(const struct weir_topic *topic);
json_t *weir_json_table_notes(const struct weir_table *table);
json_t *weir_json_row(const struct weir_topic *topic, const struct weir_row *row);

/* Takes over the value, which may be NULL, and writes it after `start` in ASCII. `flags` are
 * json_dumps's. Errors in writing are left in `out`. */
bool weir_json_put(const char *start, json_t *value, size_t flags, FILE *out,
                   struct weir_error *error);

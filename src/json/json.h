/* What is known of a log, as JSON values. */
#pragma once

#include "weir/summary.h"
#include "weir/table.h"
#include "json/values.h"

json_t *weir_json_note(const struct weir_note *note);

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

/* The ways to write out a summary. Errors in writing are left in `out` for the caller. */
#pragma once

#include "weir/summary.h"

#include <stdio.h>

/* False only for lack of memory. */
typedef bool weir_summary_view(const struct weir_summary *summary, const char *log_path, FILE *out);

weir_summary_view weir_summary_as_text, weir_summary_as_json;

/* Parts of the text. */
void weir_summary_put_split(const struct weir_summary *summary, FILE *out);
void weir_summary_put_io(const struct weir_summary *summary, FILE *out);

/* A summary as text. Errors in writing are left in `out` for the caller. */
#pragma once

#include "weir/summary.h"

#include <stdio.h>

void weir_summary_as_text(const struct weir_summary *summary, const char *log_path, FILE *out);

/* Parts of the text. */
void weir_summary_put_findings(const struct weir_summary *summary, FILE *out);
void weir_summary_put_split(const struct weir_summary *summary, FILE *out);
void weir_summary_put_io(const struct weir_summary *summary, FILE *out);

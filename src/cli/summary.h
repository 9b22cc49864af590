/* The summary as text, for `weir summary` and for the end of `weir run`. */
#pragma once

#include "weir/types.h"

#include <stdio.h>

/* Fails if the log cannot be read. Errors in writing are left in `out` for the caller. */
bool weir_summary_print(const char *log_path, FILE *out, struct weir_error *error);

/* Gives the summary's note of one kind, if the log can be read and has one. */
bool weir_summary_find_note(const char *log_path, const char *kind, struct weir_error *note);

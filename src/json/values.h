/* Figures and text as JSON values. Unknown is null, and a lack of memory gives NULL. */
#pragma once

#include "weir/types.h"

#include <jansson.h>
#include <stdio.h>

json_t *weir_json_text(const char *bytes);
json_t *weir_json_count(int64_t value);
json_t *weir_json_real(double value);

/* Takes over both, either of which may be NULL. */
json_t *weir_json_appended(json_t *array, json_t *item);
json_t *weir_json_with(json_t *object, const char *key, json_t *value);

/* Takes over the value, which may be NULL, and writes it after `start` in ASCII. `flags` are
 * json_dumps's. Errors in writing are left in `out`. */
bool weir_json_put(const char *start, json_t *value, size_t flags, FILE *out,
                   struct weir_error *error);

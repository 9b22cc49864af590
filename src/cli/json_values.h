/* Figures and text from a log as JSON values. Unknown is null, and a lack of memory gives NULL. */
#pragma once

#include "weir/types.h"

#include <jansson.h>

json_t *weir_json_text(const char *bytes);
json_t *weir_json_count(int64_t value);
json_t *weir_json_real(double value);
json_t *weir_json_note(const struct weir_note *note);

/* Takes over both, either of which may be NULL. */
json_t *weir_json_appended(json_t *array, json_t *item);

/* Figures and text from a log as JSON values. */
#include "json/json.h"

#include "base/error.h"
#include "weir/format.h"

#include <stdlib.h>

json_t *weir_json_text(const char *bytes)
{
    if (!bytes)
        return json_null();
    size_t size = weir_escape(bytes, WEIR_ESCAPE_INVALID, NULL, 0) + 1;
    char *valid = malloc(size);
    if (!valid)
        return NULL;
    weir_escape(bytes, WEIR_ESCAPE_INVALID, valid, size);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *weir_json_count(int64_t value)
{
    return value < 0 ? json_null() : json_integer(value);
}

json_t *weir_json_real(double value)
{
    return value < 0 ? json_null() : json_real(value);
}

json_t *weir_json_appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *weir_json_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

bool weir_json_put(const char *start, json_t *value, size_t flags, FILE *out,
                   struct weir_error *error)
{
    char *dumped = json_dumps(value, flags | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!dumped)
        return weir_fail_memory(error);
    fprintf(out, "%s%s", start, dumped);
    free(dumped);
    return true;
}

json_t *weir_json_note(const struct weir_note *note)
{
    return json_pack("{ss so ss*}", "kind", note->kind, "text", weir_json_text(note->text),
                     "finding", note->finding);
}

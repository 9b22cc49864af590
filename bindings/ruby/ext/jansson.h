/* Stands in for Jansson under src/json, whose values so come out as Ruby's own, with symbols for
 * keys. The gem then needs no JSON library of C's. A json_t pointer is a VALUE. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct weir_ruby_value json_t;

enum { JSON_DECODE_ANY };

json_t *json_null(void);
json_t *json_integer(int64_t value);
json_t *json_real(double value);
json_t *json_string(const char *text);
json_t *json_array(void);
json_t *json_object(void);
int json_array_append_new(json_t *array, json_t *item);
int json_object_set_new_nocheck(json_t *object, const char *key, json_t *value);
void json_decref(json_t *value);

/* Takes objects whose values are o, b, s, s?, s* or such objects. */
json_t *json_pack(const char *format, ...);

/* Leaves the text as it is, for Weir::Table to parse once no row is being read. */
json_t *json_loads(const char *text, size_t flags, void *error);

/* Only declared: the gem prints no JSON, and the linker drops the function that would. */
enum { JSON_ENSURE_ASCII };
#define JSON_REAL_PRECISION(digits) 0
char *json_dumps(const json_t *value, size_t flags);

/* Describes columns to Arrow. Only the bits that mark unknown values are made anew. */
#include "arrow.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { NULLABLE = 2 };

static const struct {
    const char *format;
    int buffers;
    bool has_unknowns;
} kinds[] = {
    [WEIR_ARRAY_KEY] = {"l", 2, false},   [WEIR_ARRAY_INTEGER] = {"l", 2, true},
    [WEIR_ARRAY_ID] = {"L", 2, true},     [WEIR_ARRAY_REAL] = {"g", 2, true},
    [WEIR_ARRAY_TEXT] = {"i", 2, true},   [WEIR_ARRAY_LABELS] = {"U", 3, false},
    [WEIR_ARRAY_LIST] = {"+L", 2, false}, [WEIR_ARRAY_TABLE] = {"+s", 1, false},
};

/* A consumer may move a child out and release it later, so each owns what it needs. */
static void release_schema(struct ArrowSchema *schema)
{
    struct ArrowSchema *children = schema->private_data;
    for (int64_t i = 0; i < schema->n_children + !!schema->dictionary; i++)
        if (children[i].release)
            children[i].release(&children[i]);
    free(children);
    free(schema->children);
    schema->release = NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): a table, a column, and its labels or items */
bool weir_arrow_schema(const struct weir_array *array, struct ArrowSchema *out)
{
    size_t count = array->children.count;
    struct ArrowSchema *children = calloc(count + 1, sizeof *children);
    *out = (struct ArrowSchema){.format = kinds[array->kind].format,
                                .name = array->name,
                                .flags = array->kind == WEIR_ARRAY_TABLE ? 0 : NULLABLE,
                                .children = calloc(count + 1, sizeof(void *)),
                                .release = release_schema,
                                .private_data = children};
    bool is_made = children && out->children;
    for (size_t i = 0; is_made && i < count; i++) {
        if (array->kind == WEIR_ARRAY_TEXT)
            out->dictionary = &children[i];
        else
            out->children[out->n_children++] = &children[i];
        is_made = weir_arrow_schema(array->children.items[i], &children[i]);
    }
    if (!is_made)
        release_schema(out);
    return is_made;
}

struct loan {
    struct weir_array *array;
    const void *buffers[3];
    struct ArrowArray children[];
};

static void release_array(struct ArrowArray *lent)
{
    struct loan *loan = lent->private_data;
    for (size_t i = 0; i < loan->array->children.count; i++)
        if (loan->children[i].release)
            loan->children[i].release(&loan->children[i]);
    weir_array_drop(loan->array);
    free((void *)loan->buffers[0]);
    free(loan);
    free(lent->children);
    lent->release = NULL;
}

static inline bool is_known(enum weir_array_kind kind, const void *values, size_t row)
{
    if (kind == WEIR_ARRAY_REAL)
        return !isnan(((const double *)values)[row]);
    if (kind == WEIR_ARRAY_TEXT)
        return ((const int32_t *)values)[row] != WEIR_UNKNOWN;
    return ((const int64_t *)values)[row] != (kind == WEIR_ARRAY_ID ? 0 : WEIR_UNKNOWN);
}

static bool mark_known(const struct weir_array *array, struct ArrowArray *out)
{
    uint8_t *bits = malloc(array->length / 8 + 1);
    if (!bits)
        return false;
    size_t known = 0;
    for (size_t row = 0; row < array->length; row += 8) {
        unsigned byte = 0;
        for (size_t i = 0; i < 8 && row + i < array->length; i++) {
            unsigned bit = is_known(array->kind, array->values, row + i);
            byte |= bit << i;
            known += bit;
        }
        bits[row / 8] = (uint8_t)byte;
    }
    out->null_count = (int64_t)(array->length - known);
    if (out->null_count)
        out->buffers[0] = bits;
    else
        free(bits);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
bool weir_arrow_array(struct weir_array *array, struct ArrowArray *out)
{
    size_t count = array->children.count;
    struct loan *loan = calloc(1, sizeof *loan + count * sizeof *loan->children);
    out->release = NULL;
    if (!loan)
        return false;
    loan->array = weir_array_hold(array);
    loan->buffers[1] = array->values;
    loan->buffers[2] = array->bytes.items ? array->bytes.items : array->values;
    *out = (struct ArrowArray){.length = (int64_t)array->length,
                               .n_buffers = kinds[array->kind].buffers,
                               .buffers = loan->buffers,
                               .children = calloc(count + 1, sizeof(void *)),
                               .release = release_array,
                               .private_data = loan};
    bool is_made = out->children && (!kinds[array->kind].has_unknowns || mark_known(array, out));
    for (size_t i = 0; is_made && i < count; i++) {
        if (array->kind == WEIR_ARRAY_TEXT)
            out->dictionary = &loan->children[i];
        else
            out->children[out->n_children++] = &loan->children[i];
        is_made = weir_arrow_array(array->children.items[i], &loan->children[i]);
    }
    if (!is_made)
        release_array(out);
    return is_made;
}

struct stream {
    struct weir_array *table; /* the latest, which also gives the schema */
    bool is_taken;
    struct weir_batches *trace;
    struct weir_error error;
    char message[sizeof(struct weir_error) * WEIR_ESCAPE_GROWTH];
};

static int no_memory(struct stream *stream)
{
    weir_fail_memory(&stream->error);
    return ENOMEM;
}

static int get_schema(struct ArrowArrayStream *self, struct ArrowSchema *out)
{
    struct stream *stream = self->private_data;
    return weir_arrow_schema(stream->table, out) ? 0 : no_memory(stream);
}

static int get_next(struct ArrowArrayStream *self, struct ArrowArray *out)
{
    struct stream *stream = self->private_data;
    out->release = NULL;
    if (stream->is_taken) {
        if (!stream->trace)
            return 0;
        struct weir_array *next = weir_batches_next(stream->trace, &stream->error);
        if (!next)
            return EIO;
        weir_array_drop(stream->table);
        stream->table = next;
        if (!next->length)
            return 0;
    }
    stream->is_taken = true;
    return weir_arrow_array(stream->table, out) ? 0 : no_memory(stream);
}

static const char *get_last_error(struct ArrowArrayStream *self)
{
    struct stream *stream = self->private_data;
    weir_escape(stream->error.message, WEIR_ESCAPE_INVALID, stream->message,
                sizeof stream->message);
    return stream->message;
}

static void release_stream(struct ArrowArrayStream *self)
{
    struct stream *stream = self->private_data;
    weir_array_drop(stream->table);
    weir_batches_close(stream->trace);
    free(stream);
    self->release = NULL;
}

bool weir_arrow_stream(struct weir_array *table, struct weir_batches *trace,
                       struct ArrowArrayStream *out)
{
    struct stream *stream = malloc(sizeof *stream);
    if (!stream) {
        weir_array_drop(table);
        weir_batches_close(trace);
        out->release = NULL;
        return false;
    }
    *stream = (struct stream){.table = table, .is_taken = trace, .trace = trace};
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, stream};
    return true;
}

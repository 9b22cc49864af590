/* Draws a family's tree as lines and as JSON. Each node is the same type on several ranks. */
#include "analysis/topic_types.h"

#include "weir/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Shared children can make a tree exponentially larger than its records, and damage endless. */
enum { MOST_NODES = 256, SHOWN_ENTRIES = 8, SHOWN_PLACES = 4, DEEPEST_INDENT = 32 };
enum { LONGEST_LINE = 1024 };

struct tree {
    struct weir_table *table;
    FILE *json;
    int nodes_left;
};

#define ADD_LINE(tree, depth, format, ...)                                                         \
    weir_table_add_line(                                                                           \
        (tree)->table,                                                                             \
        weir_prose_text(&(tree)->table->scratch, "%*s" format,                                     \
                        2 * (depth) < DEEPEST_INDENT ? 2 * (depth) : DEEPEST_INDENT, "",           \
                        __VA_ARGS__))

/* The member that stands for them all: darrays of one family may differ in size. */
static const struct weir_datatype *largest_of(const struct weir_datatype *const *members,
                                              size_t count)
{
    const struct weir_datatype *largest = members[0];
    for (size_t i = 1; i < count; i++)
        largest = members[i]->size > largest->size ? members[i] : largest;
    return largest;
}

/* Text may hold any bytes. Those that are not UTF-8 are spelt as in other cells. */
void weir_types_put_string(const char *text, size_t length, FILE *json)
{
    char *part = strndup(text, length), *valid = malloc(length * WEIR_ESCAPE_GROWTH + 1);
    fputc('"', json);
    if (part && valid) {
        weir_escape(part, WEIR_ESCAPE_INVALID, valid, length * WEIR_ESCAPE_GROWTH + 1);
        for (const unsigned char *next = (unsigned char *)valid; *next; next++)
            fprintf(json, *next < ' ' || *next == '"' || *next == '\\' ? "\\u%04x" : "%c", *next);
    }
    fputc('"', json);
    free(part);
    free(valid);
}

static const char *put_value(const char *text, FILE *json)
{
    size_t length = strcspn(text, ",] ");
    char *end;
    long long number = strtoll(text, &end, 10);
    if (length && end == text + length)
        fprintf(json, "%lld", number);
    else
        weir_types_put_string(text, length, json);
    return text + length;
}

/* Each NAME=VALUE or NAME=[VALUE,...] becomes a member of an object that has some already. */
static void put_arguments(const char *text, FILE *json)
{
    for (const char *equals; (equals = strchr(text, '=')); text += strspn(text, "] ")) {
        /* That of a resized type is among the measures, and strict parsers refuse a key twice. */
        if (strncmp(text, "extent=", strlen("extent=")) == 0) {
            text += strcspn(text, " ");
            continue;
        }
        fputc(',', json);
        weir_types_put_string(text, (size_t)(equals - text), json);
        bool is_array = equals[1] == '[';
        fputs(is_array ? ":[" : ":", json);
        text = equals + 1 + is_array;
        if (!is_array || *text != ']')
            text = put_value(text, json);
        while (is_array && *text == ',') {
            fputc(',', json);
            text = put_value(text + 1, json);
        }
        fputs(is_array ? "]" : "", json);
    }
}

static void put_measures(const struct weir_datatype *type, FILE *json)
{
    fprintf(json, "\"bytes\":%" PRId64 ",\"lower_bound\":%" PRId64 ",\"extent\":%" PRId64,
            type->size, type->lower_bound, type->extent);
    if (weir_datatype_has_pieces(type))
        fprintf(json, ",\"pieces\":%" PRId64 ",\"shortest\":%" PRId64 ",\"longest\":%" PRId64,
                type->pieces, type->shortest, type->longest);
    else
        fputs(",\"pieces\":null,\"shortest\":null,\"longest\":null", json);
}

/* The arguments for people, each array cut short. */
static const char *brief(struct weir_prose *prose, const char *text)
{
    const char *shown = "";
    for (int entries = 0, i = 0; text[i]; i++) {
        entries = text[i] == '[' ? 0 : entries + (text[i] == ',');
        if (entries == SHOWN_ENTRIES && strlen(shown) < LONGEST_LINE) {
            shown = weir_prose_text(prose, "%s%.*s,...", shown, i, text);
            text += i + (int)strcspn(text + i, "]");
            entries = 0;
            i = -1;
        }
    }
    return weir_prose_text(prose, "%s%s", shown, text);
}

static void add_lines(struct tree *tree, const struct weir_datatype *type, int depth)
{
    struct weir_prose *prose = &tree->table->scratch;
    ADD_LINE(tree, depth, "%s%s%s%s", type->combiner, *type->arguments ? " " : "",
             brief(prose, type->arguments), type->cut > 0 ? " (not decoded)" : "");
    if (depth)
        return;
    const char *pieces = weir_prose_count(prose, type->pieces, "piece", "pieces");
    if (!weir_datatype_has_pieces(type))
        pieces = "pieces unknown";
    else if (type->shortest != type->longest)
        pieces = weir_prose_text(prose, "%s of %s to %s", pieces,
                                 weir_format_bytes((double)type->shortest).text,
                                 weir_format_bytes((double)type->longest).text);
    else if (type->pieces)
        pieces = weir_prose_text(prose, "%s of %s", pieces,
                                 weir_format_bytes((double)type->longest).text);
    ADD_LINE(tree, 1, "size %s, extent %s%s, %s", weir_format_bytes((double)type->size).text,
             type->extent < 0 ? "-" : "",
             weir_format_bytes(__builtin_fabs((double)type->extent)).text, pieces);
}

static void put_places(struct tree *tree, const struct weir_datatype *const *members, size_t count,
                       int depth)
{
    fputs(",\"ranks\":[", tree->json);
    for (size_t i = 0; i < count; i++) {
        fprintf(tree->json, "%s{\"world_rank\":%" PRId64 ",", i ? "," : "", members[i]->rank);
        put_measures(members[i], tree->json);
        put_arguments(members[i]->place, tree->json);
        fputc('}', tree->json);
        if (i < SHOWN_PLACES)
            ADD_LINE(tree, depth + 1, "on rank %" PRId64 ": %s", members[i]->rank,
                     brief(&tree->table->scratch, members[i]->place));
    }
    fputc(']', tree->json);
    if (count > SHOWN_PLACES)
        ADD_LINE(tree, depth + 1, "... and %zu more; --json has them", count - SHOWN_PLACES);
}

/* The child at a position of each member. A run of the same record is kept once. */
static size_t find_children(const struct tree *tree, const struct weir_datatype *const *members,
                            size_t count, int position, const struct weir_datatype **children)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const char *key = members[i]->children;
        for (int passed = 0; key && passed < position; passed++)
            key = (key = strchr(key, ',')) ? key + 1 : NULL;
        const struct weir_datatype *child =
            key ? weir_types_find(tree->table->state, members[i]->rank, strtoll(key, NULL, 10))
                : NULL;
        if (child && (!found || children[found - 1] != child))
            children[found++] = child;
    }
    return found;
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_NODES bounds it. */
static void put_node(struct tree *tree, const struct weir_datatype *const *members, size_t count,
                     int depth)
{
    const struct weir_datatype *type = largest_of(members, count);
    fputs("{\"combiner\":", tree->json);
    weir_types_put_string(type->combiner, strlen(type->combiner), tree->json);
    fputc(',', tree->json);
    put_measures(type, tree->json);
    put_arguments(type->arguments, tree->json);
    if (type->omitted > 0)
        fprintf(tree->json, ",\"omitted\":%" PRId64, type->omitted);
    fputs(type->cut > 0 ? ",\"cut\":true" : "", tree->json);
    add_lines(tree, type, depth);
    if (*type->place)
        put_places(tree, members, count, depth);

    const struct weir_datatype **children = calloc(count, sizeof(void *));
    tree->table->scratch.lacks_memory |= !children;
    const char *next = children && *type->children ? type->children : NULL;
    fputs(",\"types\":[", tree->json);
    for (int i = 0; next && tree->nodes_left > 0; i++, next = strchr(next + 1, ',')) {
        size_t found = find_children(tree, members, count, i, children);
        tree->nodes_left--;
        fputs(i ? "," : "", tree->json);
        if (found) {
            put_node(tree, children, found, depth + 1);
        } else {
            fputs("null", tree->json);
            ADD_LINE(tree, depth + 1, "%s", "(not recorded)");
        }
    }
    fputs(next ? "],\"abridged\":true}" : "]}", tree->json);
    if (next || (type->omitted > 0 && strcmp(type->combiner, "struct") == 0))
        ADD_LINE(tree, depth + 1, "%s", "...");
    free(children);
}

void weir_types_put_tree(struct weir_table *table, const struct weir_type_family *family,
                         FILE *json)
{
    put_node(&(struct tree){table, json, MOST_NODES - 1}, family->members, family->count, 0);
}

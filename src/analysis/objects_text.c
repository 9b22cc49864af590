/* Words a file's objects, for people and as JSON. */
#include "analysis/objects.h"
#include "analysis/phrase.h"
#include "weir/format.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_OBJECTS = 5 }; /* of each layer */

static const char *const upkeep_names[WEIR_UPKEEPS] = {"attributes", "groups"};

static bool is_idle(const struct weir_traffic *traffic)
{
    return weir_both_ways(traffic->calls) <= 0;
}

const char *weir_object_name(const struct weir_log *log, uint64_t file, uint64_t id,
                             struct weir_prose *prose)
{
    const char *name = weir_file_name(log, id, prose), *path = weir_file_name(log, file, prose);
    size_t length = strlen(path);
    return strncmp(name, path, length) == 0 ? name + length + (name[length] == ':') : name;
}

static void add_traffic(struct weir_phrase *phrase, const struct weir_traffic *traffic,
                        struct weir_prose *prose)
{
    static const char *const nouns[][2] = {{"read", "reads"}, {"write", "writes"}};
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        if (traffic->calls[way] > 0)
            weir_phrase_add(
                phrase, " %s (%s),",
                weir_prose_count(prose, traffic->calls[way], nouns[way][0], nouns[way][1]),
                weir_format_bytes((double)traffic->bytes[way]).text);
    weir_phrase_add(phrase, " %s", weir_format_duration(traffic->seconds).text);
}

static void add_upkeep(struct weir_phrase *phrase, const struct weir_upkeep_calls *upkeep,
                       struct weir_prose *prose)
{
    for (int kind = 0; kind < WEIR_UPKEEPS; kind++)
        if (upkeep->calls[kind] > 0)
            weir_phrase_add(phrase, ", with %s on %s (%s)",
                            weir_format_duration(upkeep->seconds[kind]).text, upkeep_names[kind],
                            weir_prose_count(prose, upkeep->calls[kind], "call", "calls"));
}

const char *weir_object_line(const struct weir_object *object, const struct weir_log *log,
                             struct weir_prose *prose)
{
    struct weir_phrase phrase = {0};
    const char *name = weir_object_name(log, object->file, object->id, prose);
    weir_phrase_add(&phrase, "%s%s%s:", weir_layer_name(object->layer),
                    *name || object->layer != WEIR_LAYER_MPIIO ? " " : "",
                    *name || object->layer == WEIR_LAYER_MPIIO ? name : "on the whole file");
    for (int floor = 0; floor < WEIR_FLOORS; floor++) {
        if (floor && is_idle(&object->floors[floor]))
            continue;
        if (floor)
            weir_phrase_add(&phrase, " -> %s", floor == WEIR_FLOOR_MPIIO ? "MPI-IO" : "POSIX");
        add_traffic(&phrase, &object->floors[floor], prose);
        if (!floor)
            add_upkeep(&phrase, &object->upkeep, prose);
    }
    return weir_phrase_keep(&phrase, prose);
}

static void add_json(struct weir_phrase *json, const struct weir_object *object, bool is_linked,
                     struct weir_table *table)
{
    static const char *const openings[WEIR_FLOORS] = {",", ",\"mpiio\":{", ",\"posix\":{"};
    weir_phrase_add(json, "{\"layer\":\"%s\",\"name\":", weir_layer_name(object->layer));
    weir_phrase_quote(json,
                      weir_object_name(table->log, object->file, object->id, &table->scratch));
    for (int floor = 0; floor < (is_linked ? WEIR_FLOORS : 1); floor++) {
        const struct weir_traffic *traffic = &object->floors[floor];
        weir_phrase_add(json,
                        "%s\"reads\":%" PRId64 ",\"writes\":%" PRId64 ",\"bytes_read\":%" PRId64
                        ",\"bytes_written\":%" PRId64 ",\"seconds\":%.0fe-9%s",
                        openings[floor], traffic->calls[WEIR_READ], traffic->calls[WEIR_WRITE],
                        traffic->bytes[WEIR_READ], traffic->bytes[WEIR_WRITE],
                        traffic->seconds * 1e9, floor ? "}" : "");
    }
    for (int kind = 0; kind < WEIR_UPKEEPS; kind++)
        if (object->upkeep.calls[kind] > 0)
            weir_phrase_add(json, ",\"%s\":{\"calls\":%" PRId64 ",\"seconds\":%.0fe-9}",
                            upkeep_names[kind], object->upkeep.calls[kind],
                            object->upkeep.seconds[kind] * 1e9);
    weir_phrase_add(json, "}");
}

static const struct weir_object *first_of(const struct weir_objects *objects, uint64_t file)
{
    size_t low = 0, high = objects->each.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (objects->each.items[middle].file < file)
            low = middle + 1;
        else
            high = middle;
    }
    return low < objects->each.count && objects->each.items[low].file == file
               ? &objects->each.items[low]
               : NULL;
}

struct weir_cell weir_objects_describe(const struct weir_objects *objects, uint64_t file,
                                       struct weir_table *table)
{
    struct weir_phrase json = {0};
    int64_t count = 0, hidden = 0, of_layer[WEIR_LAYERS] = {0};
    const struct weir_object *object = first_of(objects, file);
    for (; object && object < objects->each.items + objects->each.count && object->file == file;
         object++) {
        /* With nothing beneath, the whole file is already a row of its layer. */
        if (object->id == file && is_idle(&object->floors[WEIR_FLOOR_MPIIO]) &&
            is_idle(&object->floors[WEIR_FLOOR_POSIX]) &&
            object->upkeep.calls[WEIR_UPKEEP_ATTRIBUTES] <= 0 &&
            object->upkeep.calls[WEIR_UPKEEP_GROUPS] <= 0)
            continue;
        if (of_layer[object->layer]++ < SHOWN_OBJECTS)
            weir_table_add_line(table, weir_object_line(object, table->log, &table->scratch));
        else
            hidden++;
        weir_phrase_add(&json, count++ ? "," : "[");
        add_json(&json, object, objects->are_linked, table);
    }
    if (!count)
        return (struct weir_cell){0};
    if (hidden)
        weir_table_add_line(table,
                            weir_prose_text(&table->scratch,
                                            "and %s more, which weir show files --json lists",
                                            weir_format_count(hidden).text));
    weir_phrase_add(&json, "]");
    return weir_text_cell(weir_phrase_keep(&json, &table->scratch));
}

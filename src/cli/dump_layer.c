/* Finds a layer's byte counts and timers by name. */
#include "cli/dump_layer.h"

#include <stdio.h>
#include <string.h>

static bool is_layer(const char *name)
{
    static const char *const layers[] = {"POSIX", "MPI-IO", "STDIO", "DFS", "DAOS"};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
        if (strcmp(name, layers[i]) == 0)
            return true;
    return false;
}

static int find(const struct weir_module *module, const char *stem)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s", weir_counter_prefix(module), stem);
    return weir_counter_find(module, name);
}

bool weir_layer_find(const struct weir_section *section, struct weir_layer *layer)
{
    const struct weir_module *module = weir_section_module(section);
    if (!is_layer(weir_section_name(section)))
        return false;
    *layer = (struct weir_layer){
        .bytes = {find(module, "BYTES_READ"), find(module, "BYTES_WRITTEN")},
        .max_byte = {find(module, "MAX_BYTE_READ"), find(module, "MAX_BYTE_WRITTEN")},
        .time = {find(module, "F_READ_TIME"), find(module, "F_WRITE_TIME")},
        .meta_time = find(module, "F_META_TIME"),
        .fastest = {find(module, "FASTEST_RANK"), find(module, "FASTEST_RANK_BYTES"),
                    find(module, "F_FASTEST_RANK_TIME")},
        .slowest = {find(module, "SLOWEST_RANK"), find(module, "SLOWEST_RANK_BYTES"),
                    find(module, "F_SLOWEST_RANK_TIME")},
    };
    return true;
}

int64_t weir_layer_bytes(const struct weir_layer *layer, const union weir_value *values)
{
    return weir_add_known(values[layer->bytes[WEIR_READ]].integer,
                          values[layer->bytes[WEIR_WRITE]].integer);
}

double weir_layer_transfer_time(const struct weir_layer *layer, const union weir_value *values)
{
    return weir_add_known_time(values[layer->time[WEIR_READ]].real,
                               values[layer->time[WEIR_WRITE]].real);
}

double weir_layer_time(const struct weir_layer *layer, const union weir_value *values)
{
    return weir_add_known_time(weir_layer_transfer_time(layer, values),
                               values[layer->meta_time].real);
}

/* Learns a variable's name and shape, asking only what the library answers from memory. */
#include "layers/netcdf/objects.h"

/* Past these, a variable's whole size is unknown, and its name lacks the group. */
enum { MOST_DIMENSIONS = 1024, LONGEST_GROUP = 1024 };

struct heard_length {
    uint32_t era;
    int64_t length;
};

static bool loads_lazily(const struct weir_nc_target *target)
{
    int format = 0;
    return target->level == WEIR_LEVEL_NETCDF &&
           weir_nc_ask(target, inq_format_extended, target->id, &format) &&
           (format == WEIR_NC_FORMATX_NC_HDF5 || format == WEIR_NC_FORMATX_NCZARR);
}

/* In an HDF5 or Zarr file, nc_inq_var first reads the variable's attributes, and in a parallel one
 * does so collectively. The function that it then calls has the same first parameters. */
static bool describe(const struct weir_nc_target *target, int id, char *name, int *type, int *count,
                     int *dimensions)
{
    if (!loads_lazily(target))
        return weir_nc_ask(target, inq_var, target->id, id, name, type, count, dimensions);
    const uintptr_t words[9] = {WEIR_WORDS(target->id, id, name, type, count, dimensions)};
    return weir_nc_forward(target, "NC4_inq_var_all", words);
}

static int64_t size_of(const struct weir_nc_target *target, int type)
{
    static const uint8_t atomic_sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    size_t size = 0;
    if ((size_t)type < sizeof atomic_sizes)
        return atomic_sizes[type];
    return weir_nc_ask(target, inq_type, target->id, type, NULL, &size) ? (int64_t)size : 0;
}

/* A dimension belongs to the variable's group or to one above it. In doubt, it is unlimited. */
static bool is_unlimited(const struct weir_nc_target *target, int dimension)
{
    int group = target->id, count = 0, unlimited[MOST_DIMENSIONS];
    if (target->level != WEIR_LEVEL_NETCDF)
        return !weir_nc_ask(target, inq_unlimdim, group, unlimited) || *unlimited == dimension;
    do {
        if (!weir_nc_ask(target, inq_unlimdims, group, &count) || count > MOST_DIMENSIONS ||
            !weir_nc_ask(target, inq_unlimdims, group, &count, unlimited))
            return true;
        for (int i = 0; i < count; i++)
            if (unlimited[i] == dimension)
                return true;
    } while (weir_nc_ask(target, inq_grp_parent, group, &group));
    return false;
}

void weir_nc_length_heard(const struct weir_nc_target *target, int dimension, int64_t length)
{
    const struct weir_nc_file *file = weir_nc_file_of(target);
    if (!file || !file->is_parallel)
        return;
    struct heard_length *heard =
        weir_handle_get(WEIR_HANDLE_NC_DIMENSION, weir_nc_key(file, dimension, 0), sizeof *heard);
    if (heard)
        *heard = (struct heard_length){file->era, length};
}

/* The ranks of a parallel HDF5 file confer on the length of an unlimited dimension. So Weir takes
 * the answer that netCDF gave itself when it began the access. */
static int64_t length_of(const struct weir_nc_target *target, const struct weir_nc_file *file,
                         int dimension, bool unlimited)
{
    int64_t length;
    if (!unlimited || !file->is_parallel || !loads_lazily(target))
        return weir_nc_ask(target, inq_dimlen, target->id, dimension, &length) ? length : -1;
    const struct heard_length *heard =
        weir_handle_find(WEIR_HANDLE_NC_DIMENSION, weir_nc_key(file, dimension, 0));
    return heard && heard->era == file->era ? heard->length : -1;
}

/* The product of its lengths, or -1. With `has_records`, unlimited ones are noted and left out. */
static int64_t measure(const struct weir_nc_target *target, const struct weir_nc_variable *variable,
                       bool *has_records)
{
    int dimensions[MOST_DIMENSIONS];
    int64_t points = 1;
    if (variable->dimensions > MOST_DIMENSIONS ||
        !describe(target, variable->id, NULL, NULL, NULL, dimensions))
        return -1;
    for (int i = 0; i < variable->dimensions; i++) {
        bool unlimited = is_unlimited(target, dimensions[i]);
        if (unlimited && has_records) {
            *has_records = true;
            continue;
        }
        int64_t length = length_of(target, variable->file, dimensions[i], unlimited);
        if (length < 0 || __builtin_mul_overflow(points, length, &points))
            return -1;
    }
    return points;
}

int64_t weir_nc_variable_points(const struct weir_nc_target *target,
                                const struct weir_nc_variable *variable)
{
    return variable->has_records ? measure(target, variable, NULL) : variable->fixed_points;
}

/* Writes what precedes a variable's own name, and gives its end. */
static char *spell_group(const struct weir_nc_target *target, char *text)
{
    size_t length = 0;
    if (target->level != WEIR_LEVEL_NETCDF)
        return text;
    if (weir_nc_ask(target, inq_grpname_full, target->id, &length) && length > 1 &&
        length < LONGEST_GROUP && weir_nc_ask(target, inq_grpname_full, target->id, NULL, text))
        text += strlen(text);
    return stpcpy(text, "/");
}

struct weir_nc_variable *weir_nc_variable_learn(const struct weir_nc_target *target, int id)
{
    char path[LONGEST_GROUP + WEIR_NC_MAX_NAME + 1];
    struct weir_nc_variable found = {.file = id >= 0 ? weir_nc_file_of(target) : NULL, .id = id};
    int type;
    if (!found.file ||
        !describe(target, id, spell_group(target, path), &type, &found.dimensions, NULL))
        return NULL;
    found.era = found.file->era;
    found.name = weir_library_object(found.file->name, path);
    found.element_size = size_of(target, type);
    found.fixed_points = measure(target, &found, &found.has_records);
    struct weir_nc_variable *variable = weir_handle_get(
        WEIR_HANDLE_NC_VARIABLE, weir_nc_key(target->instance, target->id, id), sizeof *variable);
    if (variable)
        *variable = found;
    return variable;
}

struct weir_cell *weir_nc_variable_cell(struct weir_thread *thread, enum weir_level level,
                                        struct weir_nc_variable *variable)
{
    struct weir_cell *cell = variable->cell;
    if (weir_likely(cell && cell->owner == thread))
        return cell;
    cell = weir_cell_of(thread, variable->name,
                        WEIR_NC_PICK(level, WEIR_NETCDF_VAR, WEIR_PNETCDF_VAR));
    if (!cell)
        return NULL;
    cell->slots[WEIR_NC_SLOT(level, VAR_NDIMS)] = variable->dimensions;
    cell->slots[WEIR_NC_SLOT(level, VAR_NPOINTS)] = variable->fixed_points;
    cell->slots[WEIR_NC_SLOT(level, VAR_DATATYPE_SIZE)] = variable->element_size;
    cell->slots[WEIR_NC_SLOT(level, VAR_IS_RECORD_VAR)] = variable->has_records;
    weir_cell_refer(cell, WEIR_NC_SLOT(level, VAR_FILE_REC_ID), variable->file->name);
    return variable->cell = cell;
}

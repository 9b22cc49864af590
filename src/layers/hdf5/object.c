/* Looks into ids: their type, their file, and a dataset's name and shape. */
#include "layers/hdf5/object.h"

#include "base/digits.h"
#include "base/hash.h"
#include "runtime/names.h"

#include <limits.h>

enum { LAYOUT_CHUNKED = 2, LAYOUT_VIRTUAL = 3 };

/* HDF5 gives a file's name as it was typed, perhaps in another working directory. */
static bool find_file(const struct weir_hdf5_copy *copy, weir_hid id,
                      const struct weir_hdf5_object *place, struct weir_hdf5_object *object)
{
    char typed[PATH_MAX];
    ssize_t length = copy->H5Fget_name(id, typed, sizeof typed);
    if (length <= 0 || length >= PATH_MAX)
        return false;
    object->spelling = weir_hash_text(0, typed, (size_t)length);
    bool is_same = place && place->file &&
                   (place->spelling == object->spelling || object->type == WEIR_H5I_FILE);
    object->name = object->file = is_same ? place->file : weir_library_file(typed);
    return object->file;
}

static struct weir_name *spell_shape(const int64_t *lengths, int rank)
{
    char text[WEIR_H5S_MAX_RANK * WEIR_DIGITS_LONGEST], *end = text;
    for (int i = 0; i < rank; i++)
        end = weir_digits_write((uint64_t)lengths[i], stpcpy(end, i ? "x" : ""));
    return weir_name_label(text, WEIR_NEED_FILES);
}

static void record_shape(struct weir_thread *thread, const struct weir_hdf5_object *dataset,
                         const int64_t *lengths, const int64_t *chunk, int chunk_rank)
{
    struct weir_cell *cell = weir_cell_of(thread, dataset->name, WEIR_H5D);
    if (!cell)
        return;
    weir_cell_refer(cell, CELL_H5D_FILE_REC_ID, dataset->file);
    weir_cell_raise(cell, CELL_H5D_DATASPACE_NDIMS, dataset->rank);
    weir_cell_raise(cell, CELL_H5D_DATASPACE_NPOINTS, dataset->points);
    cell->slots[CELL_H5D_DATATYPE_SIZE] = dataset->element_size;
    for (int i = 0; i < WEIR_SLAB_DIMENSIONS; i++)
        cell->slots[CELL_H5D_CHUNK_SIZE_D1 + i] = i < chunk_rank ? chunk[chunk_rank - 1 - i] : 0;
    if (dataset->rank <= WEIR_SLAB_DIMENSIONS ||
        !(cell = weir_cell_of(thread, dataset->name, WEIR_HDF5)))
        return;
    weir_cell_refer(cell, CELL_HDF5_SHAPE, spell_shape(lengths, dataset->rank));
    if (chunk_rank > 0)
        weir_cell_refer(cell, CELL_HDF5_CHUNK_SHAPE, spell_shape(chunk, chunk_rank));
}

static void measure(struct weir_thread *thread, const struct weir_hdf5_copy *copy, weir_hid id,
                    struct weir_hdf5_object *dataset)
{
    int64_t lengths[WEIR_H5S_MAX_RANK], chunk[WEIR_H5S_MAX_RANK];
    dataset->resizes = copy->resizes;
    weir_hid type = copy->H5Dget_type(id);
    dataset->element_size = (int64_t)copy->H5Tget_size(type);
    copy->H5Tclose(type);

    weir_hid properties = copy->H5Dget_create_plist(id);
    int layout = copy->H5Pget_layout(properties);
    int chunk_rank =
        layout == LAYOUT_CHUNKED ? copy->H5Pget_chunk(properties, WEIR_H5S_MAX_RANK, chunk) : 0;
    dataset->chunk_points = 1;
    for (int i = 0; i < chunk_rank; i++)
        dataset->chunk_points *= chunk[i];
    /* Asking a virtual dataset for its extent would open its sources. */
    weir_hid space = layout == LAYOUT_VIRTUAL ? copy->H5Pget_virtual_vspace(properties, 0) : -1;
    space = space < 0 ? copy->H5Dget_space(id) : space;
    int rank = copy->H5Sget_simple_extent_dims(space, lengths, NULL);
    dataset->rank = rank > 0 ? rank : 0;
    dataset->points = rank < 0 ? 0 : copy->H5Sget_simple_extent_npoints(space);
    copy->H5Sclose(space);
    copy->H5Pclose(properties);
    record_shape(thread, dataset, lengths, chunk, chunk_rank);
}

void weir_hdf5_measure(struct weir_thread *thread, const struct weir_hdf5_copy *copy, weir_hid id,
                       struct weir_hdf5_object *dataset)
{
    struct weir_hdf5_hush hush = weir_hdf5_hush(copy);
    measure(thread, copy, id, dataset);
    weir_hdf5_unhush(copy, hush);
}

static void find_name(const struct weir_hdf5_copy *copy, weir_hid id,
                      const struct weir_hdf5_origin *origin, struct weir_hdf5_object *object)
{
    object->path = weir_hdf5_path(copy, id, object, origin);
    if (object->type != WEIR_H5I_DATASET)
        return;
    if (!object->path)
        weir_names_note_folding();
    object->name = weir_library_object(object->file, object->path ? object->path->leaf : "*");
}

struct weir_hdf5_entry *weir_hdf5_learn(struct weir_thread *thread, struct weir_hdf5_copy *copy,
                                        weir_hid id, const struct weir_hdf5_origin *origin)
{
    struct weir_hdf5_hush hush = weir_hdf5_hush(copy);
    struct weir_hdf5_entry *entry = NULL;
    struct weir_hdf5_object object = {
        .type = copy->H5Iis_valid(id) > 0 ? copy->H5Iget_type(id) : 0,
        .is_anonymous = origin->is_new && !origin->name,
    };
    if (object.type > 0 && find_file(copy, id, origin->object, &object)) {
        if (object.type == WEIR_H5I_FILE)
            object.path = weir_name_label("/", WEIR_NEED_TOTALS);
        if (object.type == WEIR_H5I_GROUP || object.type == WEIR_H5I_DATASET)
            find_name(copy, id, origin, &object);
        if (object.type == WEIR_H5I_DATASET)
            measure(thread, copy, id, &object);
        entry = weir_hdf5_remember(copy, id, &object);
    }
    weir_hdf5_unhush(copy, hush);
    return entry;
}

void weir_hdf5_christen(const struct weir_hdf5_copy *copy, weir_hid id,
                        struct weir_hdf5_object *object, const struct weir_hdf5_origin *origin)
{
    struct weir_name *before = object->name;
    /* Short of memory, the old name was one that others share. */
    bool was_own = !before->parent && before->leaf[strlen(before->leaf) - 1] == ')';
    struct weir_hdf5_hush hush = weir_hdf5_hush(copy);
    object->is_anonymous = false;
    object->recent = NULL;
    find_name(copy, id, origin, object);
    weir_hdf5_unhush(copy, hush);
    for (struct weir_cell *cell = was_own ? before->cells : NULL; cell; cell = cell->next)
        cell->name = object->name;
}

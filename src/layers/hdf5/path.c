/* Works out an object's path. HDF5's own answer keeps the soft links that the program came through,
 * and for an object that was opened by address it searches the whole file. */
#include "layers/hdf5/object.h"

#include "base/digits.h"
#include "runtime/names.h"
#include "runtime/table.h"

#include <limits.h>

enum { LINK_HARD, LINK_SOFT, MOST_LINKS = 16, OBJECT_REFERENCE = 0 };

/* The path that an object at some address was first known by. */
struct known {
    struct weir_name *path;
    unsigned era;
};

struct weir_hdf5_file *weir_hdf5_file_of(const struct weir_name *file)
{
    return weir_handle_get(WEIR_HANDLE_HDF5_FILE, (uintptr_t)file, sizeof(struct weir_hdf5_file));
}

static struct weir_name *numbered(const char *words, uint64_t number)
{
    char text[64];
    stpcpy(weir_digits_write(number, stpcpy(text, words)), ")");
    return weir_name_label(text, WEIR_NEED_FILES);
}

static int link_type(const struct weir_hdf5_copy *copy, weir_hid place, const char *name)
{
    /* Both versions of H5L_info_t begin with the type, and are smaller than this. */
    struct {
        int type;
        int64_t rest[15];
    } info = {LINK_HARD, {0}};
    if (copy->H5Lget_info2)
        copy->H5Lget_info2(place, name, &info, WEIR_H5P_DEFAULT);
    else if (copy->H5Lget_info)
        copy->H5Lget_info(place, name, &info, WEIR_H5P_DEFAULT);
    return info.type;
}

/* Replaces each soft link in `way` by its value. The program's call has just been through these
 * links, so HDF5 has them in memory. Gives false on meeting a link of another kind. */
static bool follow_links(const struct weir_hdf5_copy *copy, weir_hid place, char way[PATH_MAX])
{
    char value[PATH_MAX];
    int links = 0;
    for (char *start = way; *(start += strspn(start, "/"));) {
        char *end = start + strcspn(start, "/"), after = *end;
        *end = '\0';
        int type = strcmp(start, ".") == 0 ? LINK_HARD : link_type(copy, place, way);
        bool has_value = type == LINK_SOFT && links++ < MOST_LINKS &&
                         copy->H5Lget_val(place, way, value, PATH_MAX, WEIR_H5P_DEFAULT) >= 0;
        *end = after;
        if (type == LINK_HARD) {
            start = end;
            continue;
        }
        if (!has_value)
            return false;
        size_t length = strnlen(value, PATH_MAX), rest = strlen(end) + 1;
        start = *value == '/' ? way : start;
        if ((size_t)(start - way) + length + rest > PATH_MAX)
            return false;
        memmove(start + length, end, rest);
        memcpy(start, value, length);
    }
    return true;
}

static struct weir_name *joined(const struct weir_name *base, const char *way)
{
    char path[PATH_MAX];
    const char *start = *way == '/' ? "" : base ? base->leaf : NULL;
    if (!start || strlen(start) + strlen(way) + 2 > sizeof path)
        return NULL;
    char *end = stpcpy(path, strcmp(start, "/") == 0 ? "" : start);
    for (size_t length; *(way += strspn(way, "/")); way += length) {
        length = strcspn(way, "/");
        if (length > 1 || *way != '.')
            end = mempcpy(stpcpy(end, "/"), way, length);
    }
    *end = '\0';
    return weir_name_label(*path ? path : "/", WEIR_NEED_FILES);
}

static struct weir_name *find_path(const struct weir_hdf5_copy *copy, weir_hid id,
                                   const struct weir_hdf5_object *object,
                                   const struct weir_hdf5_origin *origin, bool may_follow)
{
    char way[PATH_MAX];
    const struct weir_hdf5_object *place = origin->object;
    if (origin->name && !origin->is_by_index && place && place->file == object->file &&
        strlen(origin->name) < sizeof way) {
        stpcpy(way, origin->name);
        if (!may_follow || follow_links(copy, origin->id, way))
            return joined(place->path, way);
    }
    ssize_t length = copy->H5Iget_name(id, way, sizeof way);
    return length > 0 && length < PATH_MAX ? joined(NULL, way) : NULL;
}

struct weir_name *weir_hdf5_path(const struct weir_hdf5_copy *copy, weir_hid id,
                                 const struct weir_hdf5_object *object,
                                 const struct weir_hdf5_origin *origin)
{
    struct weir_hdf5_file *file = weir_hdf5_file_of(object->file);
    if (!file)
        return NULL;
    /* A reference is the object's address, and the one way to it that does not load its header. */
    uint64_t address = 0;
    if (copy->H5Rcreate)
        copy->H5Rcreate(&address, id, ".", OBJECT_REFERENCE, -1);
    uint64_t key = weir_hash_fold(weir_hash_word((uintptr_t)object->file), address);
    struct known *known = address ? weir_handle_find(WEIR_HANDLE_HDF5_ADDRESS, key) : NULL;
    if (known && known->path && known->era == file->era && !origin->is_new)
        return known->path;

    /* HDF5 keeps no path for what is reached from an object that has none. */
    const struct weir_hdf5_object *place = origin->object;
    bool is_adrift = origin->is_by_index && place && (!place->path || *place->path->leaf != '/');
    struct weir_name *path = NULL;
    if (object->is_anonymous)
        path = numbered("(anonymous ",
                        __atomic_add_fetch(&file->anonymous_objects, 1, __ATOMIC_RELAXED));
    else if (!place || (origin->name && !is_adrift))
        path = find_path(copy, id, object, origin,
                         file->reads_alone || !copy->H5Pget_all_coll_metadata_ops);
    if (!path)
        return numbered("(object at ", address);
    /* A folded name stands for many files, whose addresses overlap. */
    if (address && !weir_name_is(object->file, WEIR_NAME_FOLDED) &&
        (known = weir_handle_get(WEIR_HANDLE_HDF5_ADDRESS, key, sizeof *known)))
        *known = (struct known){path, file->era};
    return path;
}

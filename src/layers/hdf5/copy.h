/* One loaded copy of HDF5: the questions that Weir asks of it, and the ids that it has open.
 *
 * Every question clears the thread's error stack, as every wrapped call does. So questions come
 * before a call or after one that succeeded, and never after a failure. */
#pragma once

#include "layers/library/guard.h"

#pragma GCC visibility push(hidden)

typedef int64_t weir_hid;

/* HDF5's constants, the same in all versions from 1.10. */
enum { WEIR_H5P_DEFAULT = 0, WEIR_H5E_DEFAULT = 0, WEIR_H5S_MAX_RANK = 32 };
enum { WEIR_H5I_FILE = 1, WEIR_H5I_GROUP = 2, WEIR_H5I_DATASET = 5 };

/* The first ones are in every build. */
#define WEIR_HDF5_QUESTIONS(X)                                                                     \
    X(int, H5Iis_valid, weir_hid)                                                                  \
    X(int, H5Iget_type, weir_hid)                                                                  \
    X(ssize_t, H5Iget_name, weir_hid, char *, size_t)                                              \
    X(ssize_t, H5Fget_name, weir_hid, char *, size_t)                                              \
    X(int, H5Lget_val, weir_hid, const char *, void *, size_t, weir_hid)                           \
    X(weir_hid, H5Dget_space, weir_hid)                                                            \
    X(weir_hid, H5Dget_type, weir_hid)                                                             \
    X(weir_hid, H5Dget_create_plist, weir_hid)                                                     \
    X(size_t, H5Tget_size, weir_hid)                                                               \
    X(int, H5Tclose, weir_hid)                                                                     \
    X(int, H5Pget_layout, weir_hid)                                                                \
    X(int, H5Pget_chunk, weir_hid, int, int64_t *)                                                 \
    X(weir_hid, H5Pget_virtual_vspace, weir_hid, size_t)                                           \
    X(int, H5Pclose, weir_hid)                                                                     \
    X(int, H5Sget_simple_extent_dims, weir_hid, int64_t *, int64_t *)                              \
    X(int64_t, H5Sget_simple_extent_npoints, weir_hid)                                             \
    X(int64_t, H5Sget_select_npoints, weir_hid)                                                    \
    X(int, H5Sget_select_type, weir_hid)                                                           \
    X(int, H5Sis_regular_hyperslab, weir_hid)                                                      \
    X(int, H5Sget_regular_hyperslab, weir_hid, int64_t *, int64_t *, int64_t *, int64_t *)         \
    X(int, H5Sclose, weir_hid)                                                                     \
    X(int, H5Eauto_is_v2, weir_hid, unsigned *)                                                    \
    X(int, H5Eget_auto2, weir_hid, void **, void **)                                               \
    X(int, H5Eset_auto2, weir_hid, void *, void *)                                                 \
    X(int, H5Eclear2, weir_hid)
#define WEIR_HDF5_OPTIONAL_QUESTIONS(X)                                                            \
    X(int, H5Eget_auto1, void **, void **)                                                         \
    X(int, H5Eset_auto1, void *, void *)                                                           \
    X(int, H5Rcreate, uint64_t *, weir_hid, const char *, int, weir_hid)                           \
    X(int, H5Lget_info, weir_hid, const char *, void *, weir_hid)                                  \
    X(int, H5Lget_info2, weir_hid, const char *, void *, weir_hid)                                 \
    X(int, H5Pget_dxpl_mpio, weir_hid, int *)                                                      \
    X(int, H5Pget_all_coll_metadata_ops, weir_hid, unsigned *)

/* What an id stands for. */
struct weir_hdf5_object {
    int type;
    struct weir_name *file;
    uint64_t spelling;        /* a hash of HDF5's name for the file */
    struct weir_name *path;   /* of a group or dataset in its file; NULL if memory has run out */
    struct weir_name *name;   /* of a dataset's record, or else the file's */
    struct weir_cell *recent; /* the H5D cell of the thread that last moved its data */
    bool is_anonymous;
    int rank;
    unsigned resizes; /* the copy's, when `points` was found */
    int64_t points, chunk_points, element_size;
};

struct weir_hdf5_entry {
    struct weir_block block;
    weir_hid id; /* 0 if free */
    struct weir_hdf5_entry *next;
    struct weir_hdf5_object object;
};

enum { WEIR_HDF5_CHAINS = 512 };

struct weir_hdf5_copy {
    unsigned resizes; /* goes up whenever some dataset's extent may have changed */
#define WEIR_FIELD(result, name, ...) result (*name)(__VA_ARGS__);
    WEIR_HDF5_QUESTIONS(WEIR_FIELD)
    WEIR_HDF5_OPTIONAL_QUESTIONS(WEIR_FIELD)
#undef WEIR_FIELD
    struct weir_hdf5_entry *chains[WEIR_HDF5_CHAINS];
};

/* NULL if calls of this copy are only to be forwarded. */
struct weir_hdf5_copy *weir_hdf5_copy_find(struct weir_instance *instance);

/* The same, quickly. A copy is in the spool, so what a parent process found is of no use. */
WEIR_INLINE struct weir_hdf5_copy *weir_hdf5_copy_of(struct weir_instance *instance)
{
    if (weir_likely(__atomic_load_n(&instance->stamp, __ATOMIC_ACQUIRE) == weir_life.stamp))
        return instance->state;
    return weir_hdf5_copy_find(instance);
}

/* The program's way of reporting errors, set aside while questions that may fail are asked. */
struct weir_hdf5_hush {
    void *report, *argument;
    unsigned is_version_2;
    int error_number;
};

struct weir_hdf5_hush weir_hdf5_hush(const struct weir_hdf5_copy *copy);
void weir_hdf5_unhush(const struct weir_hdf5_copy *copy, struct weir_hdf5_hush hush);

WEIR_INLINE struct weir_hdf5_entry **weir_hdf5_chain(struct weir_hdf5_copy *copy, weir_hid id)
{
    return &copy->chains[(uint64_t)id % WEIR_HDF5_CHAINS];
}

WEIR_INLINE struct weir_hdf5_entry *weir_hdf5_find(struct weir_hdf5_copy *copy, weir_hid id)
{
    struct weir_hdf5_entry *entry = __atomic_load_n(weir_hdf5_chain(copy, id), __ATOMIC_ACQUIRE);
    while (entry && __atomic_load_n(&entry->id, __ATOMIC_ACQUIRE) != id)
        entry = entry->next;
    return id > 0 ? entry : NULL;
}

/* NULL if memory has run out. */
struct weir_hdf5_entry *weir_hdf5_remember(struct weir_hdf5_copy *copy, weir_hid id,
                                           const struct weir_hdf5_object *object);

void weir_hdf5_forget(struct weir_hdf5_copy *copy, weir_hid id);

/* For H5close, after which ids start again. It asks nothing, which would start the library. */
void weir_hdf5_forget_all(struct weir_instance *instance);

#pragma GCC visibility pop

/* Finds out what an id stands for, without making HDF5 read or communicate. */
#pragma once

#include "layers/hdf5/copy.h"

#pragma GCC visibility push(hidden)

/* What Weir keeps for a file, over all its opens. */
struct weir_hdf5_file {
    unsigned era; /* goes up whenever an address may have come to mean another path */
    unsigned anonymous_objects;
    bool reads_alone; /* its metadata is known not to be read collectively */
};

/* NULL if memory has run out. */
struct weir_hdf5_file *weir_hdf5_file_of(const struct weir_name *file);

/* How the program came by an id. */
struct weir_hdf5_origin {
    weir_hid id;                           /* of the place that it started from */
    const struct weir_hdf5_object *object; /* that place, or NULL if the open was not seen */
    const char *name;                      /* the way from there, if it was by name */
    bool is_new;                           /* the object was made, not opened */
    bool is_by_index;
};

/* The path of a group or dataset whose file is filled in, or NULL. Errors must be hushed. */
struct weir_name *weir_hdf5_path(const struct weir_hdf5_copy *copy, weir_hid id,
                                 const struct weir_hdf5_object *object,
                                 const struct weir_hdf5_origin *origin);

/* Looks into an id and remembers it. NULL if it is not in a file, or memory has run out. */
struct weir_hdf5_entry *weir_hdf5_learn(struct weir_thread *thread, struct weir_hdf5_copy *copy,
                                        weir_hid id, const struct weir_hdf5_origin *origin);

WEIR_INLINE struct weir_hdf5_object *weir_hdf5_object_of(struct weir_thread *thread,
                                                         struct weir_hdf5_copy *copy, weir_hid id)
{
    struct weir_hdf5_entry *entry = weir_hdf5_find(copy, id);
    if (weir_unlikely(!entry))
        entry = weir_hdf5_learn(thread, copy, id, &(struct weir_hdf5_origin){0});
    return entry ? &entry->object : NULL;
}

/* Finds a dataset's shape afresh, and records it. */
void weir_hdf5_measure(struct weir_thread *thread, const struct weir_hdf5_copy *copy, weir_hid id,
                       struct weir_hdf5_object *dataset);

/* Gives an anonymous object, and what was counted for it, the name that it was linked under. */
void weir_hdf5_christen(const struct weir_hdf5_copy *copy, weir_hid id,
                        struct weir_hdf5_object *object, const struct weir_hdf5_origin *origin);

#pragma GCC visibility pop

/* The events of HDF5's calls, and their hooks. */
#pragma once

#include "layers/hdf5/object.h"
#include "layers/library/share.h"

#pragma GCC visibility push(hidden)

/* Whose time a call is: its object's, unless the call says otherwise. */
enum weir_hdf5_topic { WEIR_HDF5_OBJECT, WEIR_HDF5_FILE, WEIR_HDF5_GROUP, WEIR_HDF5_ATTRIBUTE };

/* A call that moves no data of a dataset. */
struct weir_hdf5 {
    struct weir_call call;
    struct weir_instance *instance;
    weir_hid id, access, target;
    const char *path, *name;
    enum weir_hdf5_topic topic;
    int slot; /* of the HDF5 module, that counts it */
    bool is_new, is_by_index, is_by_reference, is_deprecated, is_if_known;
    /* The begin hook's. The subject is a copy, since the call may close it. */
    struct weir_hdf5_copy *copy;
    struct weir_hdf5_object subject;
    struct weir_beneath_mark mark;
};

bool weir_hdf5_begin(struct weir_hdf5 *event);
void weir_hdf5_open_file(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_same_file(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_open(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_close(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_flush(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_resize(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_link(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_unlink(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_other(struct weir_hdf5 *event, intptr_t result);
void weir_hdf5_shut_down(struct weir_hdf5 *event, intptr_t result);

struct weir_hdf5_access {
    struct weir_call call;
    struct weir_instance *instance;
    enum weir_direction direction;
    bool is_chunk;
    weir_hid id, memory_space, file_space, transfer;
    const void *buffer;
    struct weir_hdf5_copy *copy;
    struct weir_hdf5_object *dataset;
};

bool weir_hdf5_access_begin(struct weir_hdf5_access *event);
void weir_hdf5_accessed(struct weir_hdf5_access *event, intptr_t result);

/* One call on several datasets. */
struct weir_hdf5_accesses {
    struct weir_call call;
    struct weir_instance *instance;
    enum weir_direction direction;
    size_t count;
    const weir_hid *ids, *memory_spaces, *file_spaces;
    weir_hid transfer;
    struct weir_hdf5_copy *copy;
    struct weir_beneath_mark mark;
};

bool weir_hdf5_accesses_begin(struct weir_hdf5_accesses *event);
void weir_hdf5_accessed_all(struct weir_hdf5_accesses *event, intptr_t result);

/* The calling thread, if the call is to be counted. */
WEIR_INLINE struct weir_thread *weir_hdf5_admit(const struct weir_call *call,
                                                struct weir_instance *instance,
                                                struct weir_hdf5_copy **copy)
{
    struct weir_thread *thread = weir_library_admit(call, WEIR_LEVEL_LIBRARY);
    if (weir_likely(!thread || (*copy = weir_hdf5_copy_of(instance))))
        return thread;
    weir_library_dismiss(thread, WEIR_LEVEL_LIBRARY);
    return NULL;
}

#pragma GCC visibility pop

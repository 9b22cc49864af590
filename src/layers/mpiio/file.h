/* MPI_File calls. */
#pragma once

#include "layers/mpi/requests.h"
#include "runtime/beneath.h"

#pragma GCC visibility push(hidden)

/* What is attached to an open MPI_File, which in every ABI is a whole pointer. */
struct weir_open_file {
    weir_handle handle;
    struct weir_name *name;
    struct weir_pending split;
    bool has_view;      /* these two are kept only for the trace */
    int64_t etype_size; /* 0 if the view is empty */
};

/* A call that moves no data. */
struct weir_file {
    struct weir_call call;
    weir_handle file, comm, info;
    weir_handle etype, filetype; /* of a view */
    weir_handle *place;          /* of the file's handle, for open and close */
    const char *path;
    int mode, ranks;
    bool takes_hints;
    struct weir_name *name;
};

enum weir_access_kind { WEIR_INDEPENDENT, WEIR_COLLECTIVE, WEIR_SPLIT, WEIR_NONBLOCKING };

enum weir_pointer {
    WEIR_POINTER_NONE,
    WEIR_POINTER_OWN,
    WEIR_POINTER_SHARED,
    WEIR_POINTER_ORDERED
};

struct weir_file_access {
    struct weir_call call;
    weir_handle file, type;
    int64_t count, position;
    void *status, *request;
    enum weir_direction direction;
    enum weir_access_kind kind;
    enum weir_pointer pointer;
    struct weir_open_file *open;
};

/* What a call that asked for `bytes` has moved. Only a blocking read knows of a shortfall yet. */
WEIR_INLINE int64_t weir_access_moved(const struct weir_file_access *event, int64_t bytes)
{
    return bytes > 0 && event->direction == WEIR_READ && event->kind < WEIR_SPLIT
               ? weir_mpi_bytes_received(event->status, bytes)
               : bytes;
}

/* A collective access that Open MPI makes of itself. */
struct weir_ordered {
    struct weir_call call;
    int64_t position;
};

void weir_ordered_begin(const struct weir_ordered *event);

/* For the trace, with the guard up. `bytes` is what a call asked to move, or -1 if it failed. */
void weir_offsets_note_view(const struct weir_file *event);
void weir_offsets_prepare(struct weir_thread *thread, struct weir_file_access *event);
void weir_offsets_trace(struct weir_thread *thread, const struct weir_file_access *event,
                        int64_t bytes);

bool weir_file_begin(struct weir_file *event);
void weir_mpiio_open(struct weir_file *event, intptr_t result);
void weir_mpiio_close(struct weir_file *event, intptr_t result);
void weir_mpiio_view(struct weir_file *event, intptr_t result);
void weir_mpiio_sync(struct weir_file *event, intptr_t result);
void weir_mpiio_other(struct weir_file *event, intptr_t result);

WEIR_INLINE bool weir_file_access_begin(struct weir_file_access *event)
{
    struct weir_thread *thread = weir_guard_admit(&event->call);
    if (weir_unlikely(!thread))
        return false;
    struct weir_site *site = event->call.site;
    weir_handle handle = event->file;
    if (weir_unlikely(!site->file || site->file->handle != handle))
        site->file = weir_handle_find(WEIR_HANDLE_MPI_FILE, handle);
    event->open = site->file;
    if (event->direction == WEIR_READ && weir_mpi_points_to(event->status, WEIR_MPI_STATUS_IGNORE))
        event->status = thread->statuses[thread->outer.call != 0];
    struct weir_name *name = event->open ? event->open->name : NULL;
    weir_beneath_link(thread, WEIR_LEVEL_MPIIO, name);
    weir_guard_start(thread, &event->call, name);
    if (weir_is_tracing())
        weir_offsets_prepare(thread, event);
    return true;
}

void weir_mpiio_access(struct weir_file_access *event, intptr_t result);
void weir_mpiio_split_end(struct weir_file_access *event, intptr_t result);

/* A path without the name of a file system that may precede it. */
const char *weir_mpiio_without_prefix(const char *path);

#pragma GCC visibility pop

/* MPI_File calls. */
#pragma once

#include "layers/mpi/guard.h"
#include "runtime/cell.h"

#pragma GCC visibility push(hidden)

/* A read that has begun, and whose size will be known when it ends. */
struct weir_pending_read {
    struct weir_name *name; /* NULL if there is none */
    int64_t asked;
    struct weir_call call;
};

/* What is attached to an open MPI_File. */
struct weir_open_file {
    struct weir_name *name;
    struct weir_pending_read split;
};

/* A call that moves no data. */
struct weir_file {
    struct weir_call call;
    weir_handle file, comm, info;
    weir_handle *place; /* of the file's handle, for open and close */
    const char *path;
    int mode;
    struct weir_name *name;
};

enum weir_access_kind { WEIR_INDEPENDENT, WEIR_COLLECTIVE, WEIR_SPLIT, WEIR_NONBLOCKING };

struct weir_file_access {
    struct weir_call call;
    weir_handle file, type;
    int64_t count;
    void *status, *request;
    enum weir_direction direction;
    enum weir_access_kind kind;
    struct weir_open_file *open;
    struct weir_mpi_status own_status;
};

bool weir_file_begin(struct weir_file *event);
void weir_mpiio_open(struct weir_file *event, intptr_t result);
void weir_mpiio_close(struct weir_file *event, intptr_t result);
void weir_mpiio_view(struct weir_file *event, intptr_t result);
void weir_mpiio_sync(struct weir_file *event, intptr_t result);
void weir_mpiio_other(struct weir_file *event, intptr_t result);

bool weir_file_access_begin(struct weir_file_access *event);
void weir_mpiio_access(struct weir_file_access *event, intptr_t result);
void weir_mpiio_split_end(struct weir_file_access *event, intptr_t result);

/* Counts the bytes of a read that has ended. With no status, all that were asked for. */
void weir_mpiio_finish_read(struct weir_thread *thread, struct weir_pending_read *read,
                            const void *status);

#pragma GCC visibility pop

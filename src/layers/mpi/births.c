/* Notes where each communicator and window came from, and forgets handles that are freed. */
#include "layers/mpi/births.h"

#include "layers/mpi/requests.h"
#include "runtime/names.h"

bool weir_comm_birth_begin(struct weir_comm_birth *event)
{
    return weir_guard_begin_among(&event->call, event->is_partial ? 0 : event->parent);
}

static void note_birth(struct weir_thread *thread, struct weir_comm_birth *event,
                       enum weir_handle_kind kind)
{
    weir_handle made = weir_mpi_handle_at(event->made, 0);
    if (kind == WEIR_HANDLE_MPI_COMM && weir_mpi_is(made, WEIR_MPI_COMM_NULL))
        return;
    struct weir_comm *parent =
        event->parent ? weir_comm_of(thread, event->call.site, event->parent, WEIR_HANDLE_MPI_COMM)
                      : NULL;
    weir_comm_renew(thread, made, kind, event->deferred ? weir_mpi_clean(event->parent) : made,
                    event->call.id, parent ? parent->name : NULL);
    if (event->deferred)
        weir_request_address(event->call.site, event->request, (struct weir_address){0});
}

static void end_birth(struct weir_comm_birth *event, intptr_t result, enum weir_handle_kind kind)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    if (result == 0)
        note_birth(thread, event, kind);
    weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

void weir_mpi_comm_made(struct weir_comm_birth *event, intptr_t result)
{
    end_birth(event, result, WEIR_HANDLE_MPI_COMM);
}

void weir_mpi_window_made(struct weir_comm_birth *event, intptr_t result)
{
    end_birth(event, result, WEIR_HANDLE_MPI_WINDOW);
}

void weir_mpi_comm_named(struct weir_comm_birth *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    struct weir_comm *comm =
        result == 0 ? weir_comm_find(thread, weir_mpi_clean(event->parent), WEIR_HANDLE_MPI_COMM)
                    : NULL;
    struct weir_cell *cell = comm ? weir_comm_cell(thread, comm->name) : NULL;
    if (cell)
        weir_cell_refer(cell, CELL_COMM_NAME, weir_name_label(event->name, WEIR_NEED_FILES));
    weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

/* A type is forgotten first, or another thread might be given its handle again. A communicator is
 * still itself in its attributes' callbacks, and after a call that fails, so it is forgotten last;
 * but if it is not the program that frees it, this is the only chance. */
bool weir_freeing_begin(struct weir_freeing *event)
{
    if (event->freed && weir_thread_self() && weir_mpi_is_known()) {
        event->handle = weir_mpi_handle_at(event->freed, 0);
        if (event->kind == WEIR_HANDLE_MPI_TYPE)
            weir_type_forget(event->handle);
        else if ((event->comm = weir_handle_find(event->kind, event->handle)))
            event->generation = event->comm->generation;
    }
    bool is_counted = weir_guard_begin(&event->call);
    if (!is_counted && event->comm)
        weir_comm_forget(event->comm, event->generation);
    return is_counted;
}

void weir_mpi_freed(struct weir_freeing *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    /* A callback may have used the handle while it was being freed. */
    bool was_used = thread->called_back > event->call.start;
    if (event->kind == WEIR_HANDLE_MPI_TYPE) {
        if (was_used)
            weir_type_forget(event->handle);
    } else if (result == 0 &&
               (event->comm ||
                (was_used && (event->comm = weir_handle_find(event->kind, event->handle))))) {
        weir_comm_forget(event->comm, event->generation);
    }
    weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

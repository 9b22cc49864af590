/* Finds where in the file an MPI-IO access begins, for the trace.
 *
 * Other ranks move a shared pointer at any moment, so asking for it tells nothing, and talking to
 * them could hang the job. Instead the library is watched as it serves the call. */
#include "layers/mpiio/file.h"

#include "runtime/table.h"

void weir_offsets_note_view(const struct weir_file *event)
{
    struct weir_open_file *open = weir_handle_find(WEIR_HANDLE_MPI_FILE, event->file);
    int64_t size = 0;
    if (!open)
        return;
    open->has_view = true;
    /* Given an empty view, MPI's own arithmetic divides by zero. */
    if (!weir_mpi_ask(Type_size_x, event->filetype, &size) || size <= 0 ||
        !weir_mpi_ask(Type_size_x, event->etype, &open->etype_size))
        open->etype_size = 0;
}

void weir_offsets_prepare(struct weir_thread *thread, struct weir_file_access *event)
{
    const struct weir_open_file *open = event->open;
    if (event->pointer == WEIR_POINTER_NONE || !open)
        return;
    event->position = -1;
    if (event->pointer != WEIR_POINTER_OWN)
        thread->shared = (struct weir_shared_access){open->name, -1, -1, -1};
    else if ((open->etype_size || !open->has_view) && event->count > 0)
        (void)weir_mpi_ask(File_get_position, event->file, &event->position);
}

/* Open MPI's own component serves an ordered call by one of these, at the position that it got. */
void weir_ordered_begin(const struct weir_ordered *event)
{
    struct weir_thread *thread = weir_is_tracing() ? weir_thread_self() : NULL;
    if (thread && thread->shared.file)
        thread->shared.position = event->position;
}

static int64_t through_view(const struct weir_file_access *event, int64_t position)
{
    int64_t offset = position;
    if (position < 0 || !event->open->has_view)
        return position;
    return event->open->etype_size &&
                   weir_mpi_ask(File_get_byte_offset, event->file, position, &offset)
               ? offset
               : -1;
}

static int64_t shared_offset(const struct weir_shared_access *seen,
                             const struct weir_file_access *event, int64_t bytes)
{
    int64_t etype_size = event->open->has_view ? event->open->etype_size : 1;
    if (seen->position >= 0)
        return through_view(event, seen->position);
    if (seen->next_position >= 0 && etype_size)
        return through_view(event, seen->next_position - bytes / etype_size);
    return event->pointer == WEIR_POINTER_SHARED ? seen->first_byte : -1;
}

void weir_offsets_trace(struct weir_thread *thread, const struct weir_file_access *event,
                        int64_t bytes)
{
    int64_t offset = -1;
    if (bytes > 0 && event->pointer <= WEIR_POINTER_OWN)
        offset = through_view(event, event->position);
    else if (bytes > 0)
        offset = shared_offset(&thread->shared, event, bytes);
    else if (bytes == 0 && !event->open->has_view && event->pointer == WEIR_POINTER_NONE)
        offset = event->position;
    thread->shared.file = NULL;
    bytes = weir_access_moved(event, bytes);
    weir_trace(thread, &event->call, event->open ? event->open->name : NULL,
               bytes < 0 ? WEIR_DIRECTIONS : event->direction, offset, bytes);
}

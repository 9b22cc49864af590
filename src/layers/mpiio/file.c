/* Counts the MPI_File calls that move no data. */
#include "layers/mpiio/file.h"

#include "layers/mpiio/hints.h"
#include "runtime/paths.h"
#include "runtime/table.h"

#include <fcntl.h>

/* ROMIO lets a name begin with its file system's type. Other colons are part of the name. */
const char *weir_mpiio_without_prefix(const char *path)
{
    static const char prefixes[] =
        " daos: gpfs: ime: lustre: nfs: panfs: pvfs2: quobyte: ufs: xfs:";
    size_t length = strcspn(path, ":") + 1;
    for (const char *next = prefixes; (next = strchr(next, ' ')); next++)
        if (strncmp(next + 1, path, length) == 0 && path[length - 1])
            return path + length;
    return path;
}

/* Found before the call, so that a rank which is stuck in it can say on which file. */
static struct weir_name *name_of(const char *path)
{
    struct weir_thread *thread = weir_thread_enter(&path);
    if (!thread)
        return NULL;
    struct weir_name *name = weir_path_name(thread, AT_FDCWD, weir_mpiio_without_prefix(path));
    weir_thread_leave(thread);
    return name;
}

bool weir_file_begin(struct weir_file *event)
{
    struct weir_thread *thread = weir_guard_admit(&event->call);
    if (!thread)
        return false;
    if (event->place && !event->path)
        event->file = *event->place;
    struct weir_open_file *open = weir_handle_find(WEIR_HANDLE_MPI_FILE, event->file);
    event->name = event->path ? name_of(event->path) : open ? open->name : NULL;
    weir_beneath_link(thread, WEIR_LEVEL_MPIIO, event->name);
    weir_guard_start(thread, &event->call, event->name);
    return true;
}

/* Ends a call. If it succeeded on a known file, gives the cell, whose thread the caller must leave.
 */
static struct weir_cell *end(struct weir_file *event, intptr_t result, enum weir_work work)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return NULL;
    if (result == 0 && event->comm)
        (void)weir_mpi_ask(Comm_size, event->comm, &event->ranks);
    if (result == 0 && event->filetype && event->name)
        weir_type_count_view(thread, event->name, event->etype, event->filetype);
    if (result == 0 && event->filetype && weir_is_tracing())
        weir_offsets_note_view(event);
    if (result == 0 && event->takes_hints)
        weir_hints_note(event);
    weir_trace_plain(thread, &event->call, event->name);
    weir_guard_lower(thread, &event->call, work);
    if (!(thread = weir_thread_enter(event)))
        return NULL;
    struct weir_cell *cell =
        result == 0 && event->name ? weir_cell_of(thread, event->name, WEIR_MPIIO) : NULL;
    if (!cell)
        weir_thread_leave(thread);
    return cell;
}

static struct weir_cell *end_meta(struct weir_file *event, intptr_t result)
{
    struct weir_cell *cell = end(event, result, WEIR_WORK_META);
    if (cell)
        weir_cell_time(cell, WEIR_TIMER_META, CELL_MPIIO_F_META_TIME, &event->call);
    return cell;
}

static void count_hints(struct weir_cell *cell, weir_handle info)
{
    cell->slots[CELL_MPIIO_HINTS] += !weir_mpi_is(info, WEIR_MPI_INFO_NULL);
}

void weir_mpiio_open(struct weir_file *event, intptr_t result)
{
    struct weir_cell *cell = end_meta(event, result);
    if (!cell)
        return;
    weir_handle handle = *event->place;
    struct weir_open_file *open = weir_handle_get(WEIR_HANDLE_MPI_FILE, handle, sizeof *open);
    if (open)
        *open = (struct weir_open_file){.handle = handle, .name = event->name};
    cell->slots[event->ranks == 1 ? CELL_MPIIO_INDEP_OPENS : CELL_MPIIO_COLL_OPENS]++;
    cell->slots[CELL_MPIIO_MODE] = event->mode;
    count_hints(cell, event->info);
    weir_cell_stamp(cell, CELL_MPIIO_F_OPEN_START_TIMESTAMP, CELL_MPIIO_F_OPEN_END_TIMESTAMP,
                    &event->call);
    weir_thread_leave(cell->owner);
}

void weir_mpiio_close(struct weir_file *event, intptr_t result)
{
    struct weir_cell *cell = end_meta(event, result);
    if (!cell)
        return;
    weir_cell_stamp(cell, CELL_MPIIO_F_CLOSE_START_TIMESTAMP, CELL_MPIIO_F_CLOSE_END_TIMESTAMP,
                    &event->call);
    weir_thread_leave(cell->owner);
}

void weir_mpiio_view(struct weir_file *event, intptr_t result)
{
    struct weir_cell *cell = end_meta(event, result);
    if (!cell)
        return;
    cell->slots[CELL_MPIIO_VIEWS]++;
    count_hints(cell, event->info);
    weir_thread_leave(cell->owner);
}

void weir_mpiio_sync(struct weir_file *event, intptr_t result)
{
    struct weir_cell *cell = end(event, result, WEIR_WORK_DATA);
    if (!cell)
        return;
    cell->slots[CELL_MPIIO_SYNCS]++;
    weir_cell_time(cell, WEIR_TIMER_WRITE, CELL_MPIIO_F_WRITE_TIME, &event->call);
    weir_thread_leave(cell->owner);
}

void weir_mpiio_other(struct weir_file *event, intptr_t result)
{
    struct weir_cell *cell = end_meta(event, result);
    if (cell)
        weir_thread_leave(cell->owner);
}

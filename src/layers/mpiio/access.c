/* Counts MPI-IO reads and writes. A write that succeeds moves all it was given; a read moves what
 * its status says, which for split and nonblocking calls comes later. */
#include "layers/mpiio/file.h"

#include "layers/mpiio/requests.h"
#include "runtime/table.h"
#include "runtime/tally.h"

/* The slot for a direction, given the one for reading. The schema keeps each pair together. */
#define SLOT(name, direction) (CELL_MPIIO_##name + (int)(direction))

bool weir_file_access_begin(struct weir_file_access *event)
{
    struct weir_thread *thread = weir_mpi_outermost(&event->call);
    if (weir_unlikely(!thread))
        return false;
    event->open = weir_handle_find(WEIR_HANDLE_MPI_FILE, event->file);
    if (event->direction == WEIR_READ && weir_mpi_is_ignored(event->status))
        event->status = &event->own_status;
    weir_mpi_begin(thread, &event->call, event->open ? event->open->name : NULL);
    return true;
}

WEIR_INLINE void count_bytes(struct weir_cell *cell, enum weir_direction direction,
                             const struct weir_call *call, int64_t bytes)
{
    int smallest = direction ? CELL_MPIIO_SIZE_WRITE_AGG_0_100 : CELL_MPIIO_SIZE_READ_AGG_0_100;
    cell->slots[SLOT(BYTES_READ, direction)] += bytes;
    cell->slots[smallest + weir_size_class(bytes)]++;
    weir_cell_peak(cell, SLOT(F_MAX_READ_TIME, direction), SLOT(MAX_READ_TIME_SIZE, direction),
                   call, bytes);
    weir_heat_add(cell->owner, WEIR_HEAT_MPIIO + (int)direction, call->start, call->end, bytes);
    weir_tally_add(weir_cell_tallies(cell, CELL_MPIIO_SLOTS), bytes, WEIR_TALLY_LIMIT);
}

void weir_mpiio_finish_read(struct weir_thread *thread, struct weir_pending_read *read,
                            const void *status)
{
    struct weir_cell *cell = read->name ? weir_cell_of(thread, read->name, WEIR_MPIIO) : NULL;
    if (cell)
        count_bytes(cell, WEIR_READ, &read->call,
                    status ? weir_mpi_bytes_received(status, read->asked) : read->asked);
    read->name = NULL;
}

WEIR_INLINE void count_time(struct weir_cell *cell, const struct weir_file_access *event)
{
    enum weir_direction direction = event->direction;
    weir_cell_time(cell, (enum weir_timer)direction, SLOT(F_READ_TIME, direction), &event->call);
    weir_cell_stamp(cell, SLOT(F_READ_START_TIMESTAMP, direction),
                    SLOT(F_READ_END_TIMESTAMP, direction), &event->call);
}

static void count_access(struct weir_cell *cell, const struct weir_file_access *event)
{
    static const int first_slots[] = {
        [WEIR_INDEPENDENT] = CELL_MPIIO_INDEP_READS,
        [WEIR_COLLECTIVE] = CELL_MPIIO_COLL_READS,
        [WEIR_SPLIT] = CELL_MPIIO_SPLIT_READS,
        [WEIR_NONBLOCKING] = CELL_MPIIO_NB_READS,
    };
    cell->slots[first_slots[event->kind] + (int)event->direction]++;
    weir_cell_turn(cell, CELL_MPIIO_RW_SWITCHES, event->direction);
    count_time(cell, event);

    int64_t bytes = weir_mpi_bytes(event->count, event->type);
    struct weir_pending_read read = {.asked = bytes, .call = event->call};
    if (event->direction == WEIR_WRITE)
        count_bytes(cell, WEIR_WRITE, &event->call, bytes);
    else
        read.name = event->open->name;

    if (event->kind == WEIR_NONBLOCKING)
        weir_requests_add(cell->owner, weir_mpi_handle_at(event->request, 0), &read);
    else if (event->kind == WEIR_SPLIT)
        event->open->split = read;
    else if (read.name)
        weir_mpiio_finish_read(cell->owner, &read, event->status);
}

/* Gives the cell of a call that succeeded, or NULL. */
WEIR_INLINE struct weir_cell *cell_for(struct weir_thread *thread,
                                       const struct weir_file_access *event, intptr_t result)
{
    weir_call_occupy(thread, &event->call, WEIR_WORK_DATA);
    if (weir_unlikely(result != 0))
        return NULL;
    if (weir_likely(event->open))
        return weir_cell_of(thread, event->open->name, WEIR_MPIIO);
    weir_thread_lose_call();
    return NULL;
}

void weir_mpiio_access(struct weir_file_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_mpi_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    struct weir_cell *cell = cell_for(thread, event, result);
    if (weir_likely(cell))
        count_access(cell, event);
    weir_thread_leave(thread);
}

void weir_mpiio_split_end(struct weir_file_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_mpi_end(&event->call);
    if (!thread)
        return;
    struct weir_cell *cell = cell_for(thread, event, result);
    if (cell) {
        count_time(cell, event);
        weir_mpiio_finish_read(thread, &event->open->split, event->status);
    }
    weir_thread_leave(thread);
}

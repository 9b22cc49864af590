/* Counts waits. A wait does the I/O of nonblocking requests, which is linked to their variable if
 * they have only one, and otherwise to the file. */
#include "layers/pnetcdf/pnetcdf.h"

#include "runtime/trace.h"

enum { REMEMBERED = 256 };

/* Request ids have no bound, so only the latest are known singly. */
struct queue {
    struct weir_name *file;
    struct weir_name *shared[WEIR_DIRECTIONS]; /* by all requests since it was last empty */
    struct posted {
        int request;
        struct weir_name *variable;
    } latest[REMEMBERED];
};

static struct weir_name *common(const struct queue *queue, struct weir_name *one,
                                struct weir_name *other)
{
    return !one || one == other ? other : other ? queue->file : one;
}

void weir_pnetcdf_posted(const struct weir_nc_variable *variable, enum weir_direction direction,
                         const int *request)
{
    struct queue *queue =
        weir_handle_get(WEIR_HANDLE_NC_REQUESTS, (uintptr_t)variable->file, sizeof *queue);
    if (!queue || (request && *request == WEIR_NC_REQ_NULL))
        return;
    if (queue->file != variable->file->name)
        queue->shared[WEIR_READ] = queue->shared[WEIR_WRITE] = NULL;
    queue->file = variable->file->name;
    queue->shared[direction] = common(queue, queue->shared[direction], variable->name);
    if (request)
        queue->latest[(unsigned)*request % REMEMBERED] = (struct posted){*request, variable->name};
}

/* NULL if the wait is for nothing. */
static struct weir_name *awaited(const struct queue *queue, const struct weir_pnetcdf_wait *event)
{
    if (event->number == WEIR_NC_GET_REQ_ALL || event->number == WEIR_NC_PUT_REQ_ALL)
        return queue->shared[event->number == WEIR_NC_GET_REQ_ALL ? WEIR_READ : WEIR_WRITE];
    struct weir_name *name = NULL;
    struct weir_name *all = common(queue, queue->shared[WEIR_READ], queue->shared[WEIR_WRITE]);
    for (int i = 0; event->requests && i < event->number; i++) {
        int request = event->requests[i];
        const struct posted *posted = &queue->latest[(unsigned)request % REMEMBERED];
        if (request != WEIR_NC_REQ_NULL)
            name = common(queue, name, posted->request == request ? posted->variable : all);
    }
    return event->number < 0 ? all : name;
}

static struct queue *queue_of(const struct weir_nc_file *file)
{
    struct queue *queue = file ? weir_handle_find(WEIR_HANDLE_NC_REQUESTS, (uintptr_t)file) : NULL;
    return queue && queue->file == file->name ? queue : NULL;
}

bool weir_pnetcdf_wait_begin(struct weir_pnetcdf_wait *event)
{
    struct weir_thread *thread = weir_library_admit(&event->call, WEIR_LEVEL_LIBRARY);
    if (!thread)
        return false;
    event->file = weir_nc_file_of(&WEIR_NC_TARGET(event, WEIR_LEVEL_LIBRARY));
    const struct queue *queue = queue_of(event->file);
    event->name = queue ? awaited(queue, event) : NULL;
    if (!event->name && event->file)
        event->name = event->file->name;
    weir_library_start(thread, &event->call, WEIR_LEVEL_LIBRARY, event->name);
    return true;
}

static void count(struct weir_cell *cell, const struct weir_pnetcdf_wait *event, intptr_t result)
{
    cell->slots[result != 0            ? CELL_PNETCDF_FILE_WAIT_FAILURES
                : event->is_collective ? CELL_PNETCDF_FILE_COLL_WAITS
                                       : CELL_PNETCDF_FILE_INDEP_WAITS]++;
    /* A file's cell has no other use for this timer. */
    weir_cell_time(cell, WEIR_TIMER_WRITE, CELL_PNETCDF_FILE_F_WAIT_TIME, &event->call);
    weir_cell_stamp(cell, CELL_PNETCDF_FILE_F_WAIT_START_TIMESTAMP,
                    CELL_PNETCDF_FILE_F_WAIT_END_TIMESTAMP, &event->call);
}

void weir_pnetcdf_wait(struct weir_pnetcdf_wait *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_LIBRARY);
    if (!thread)
        return;
    struct weir_cell *cell =
        event->file ? weir_nc_file_cell(thread, WEIR_LEVEL_LIBRARY, event->file) : NULL;
    if (cell && !event->cancels) {
        count(cell, event, result);
        weir_nc_file_catch_up(thread, event->file, event->id);
    }
    struct weir_nc_target target = WEIR_NC_TARGET(event, WEIR_LEVEL_LIBRARY);
    struct queue *queue = queue_of(event->file);
    int left;
    if (queue && weir_nc_ask(&target, inq_nreqs, event->id, &left) && left == 0)
        queue->shared[WEIR_READ] = queue->shared[WEIR_WRITE] = NULL;
    weir_trace(thread, &event->call, event->name, WEIR_DIRECTIONS, -1, -1);
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_DATA);
}

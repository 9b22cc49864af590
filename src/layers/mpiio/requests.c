/* Matches the calls that wait for and test requests with the file accesses that made them. */
#include "layers/mpiio/requests.h"

#include "runtime/table.h"

struct request {
    bool active;
    uint32_t generation; /* a handle is free for another thread to reuse the moment it ends */
    struct weir_pending_read read;
};

/* The file requests among a call's, copied beforehand, and room for statuses that it ignores. */
struct weir_watch_list {
    struct weir_block block;
    int capacity;
    struct watch {
        struct request *request; /* NULL if it is not a file's */
        struct request copy;
    } items[];
};

static int active_requests;

void weir_requests_add(struct weir_thread *thread, weir_handle handle,
                       struct weir_pending_read *read)
{
    struct request *request = weir_handle_get(WEIR_HANDLE_MPI_REQUEST, handle, sizeof *request);
    if (!request) {
        weir_mpiio_finish_read(thread, read, NULL);
        return;
    }
    __atomic_add_fetch(&active_requests, 1, __ATOMIC_RELAXED);
    *request = (struct request){true, request->generation + 1, *read};
}

static struct weir_watch_list *list_for(struct weir_thread *thread, int count)
{
    struct weir_watch_list *list = thread->requests;
    if (list && list->capacity >= count)
        return list;
    size_t capacity = (size_t)count * 2;
    size_t each = sizeof(struct watch) + sizeof(struct weir_mpi_status);
    if (count > INT32_MAX / 2 ||
        !(list = weir_spool_take(sizeof *list + capacity * each, WEIR_NEED_TOTALS)))
        return NULL;
    list->capacity = (int)capacity;
    return thread->requests = list;
}

static void watch(struct weir_thread *thread, struct weir_completion *event)
{
    struct weir_watch_list *list = list_for(thread, event->count);
    for (int i = 0; list && i < event->count; i++) {
        struct request *request =
            weir_handle_find(WEIR_HANDLE_MPI_REQUEST, weir_mpi_handle_at(event->requests, i));
        bool ours = request && request->active;
        list->items[i] = ours ? (struct watch){request, *request} : (struct watch){0};
        event->watched = ours ? list : event->watched;
    }
    if (event->watched && !event->frees && weir_mpi_is_ignored(event->statuses))
        event->statuses = list->items + list->capacity;
}

bool weir_completion_begin(struct weir_completion *event)
{
    bool any = __atomic_load_n(&active_requests, __ATOMIC_RELAXED);
    struct weir_thread *thread = any || !event->polls ? weir_mpi_outermost(&event->call) : NULL;
    if (!thread)
        return false;
    if (any && event->requests && event->count > 0)
        watch(thread, event);
    weir_mpi_begin(thread, &event->call, NULL);
    return true;
}

static void finish(struct weir_thread *thread, const struct weir_completion *event, int index,
                   int status_index, bool succeeded)
{
    if (index < 0 || index >= event->count || !event->watched->items[index].request)
        return;
    struct watch *watched = &event->watched->items[index];
    const char *status = event->statuses;
    if (succeeded)
        weir_mpiio_finish_read(thread, &watched->copy.read,
                               status ? status + status_index * weir_mpi.abi->status_size : NULL);
    if (watched->request->generation == watched->copy.generation)
        watched->request->active = false;
    __atomic_sub_fetch(&active_requests, 1, __ATOMIC_RELAXED);
}

static void finish_ended(struct weir_thread *thread, const struct weir_completion *event,
                         bool succeeded)
{
    if (succeeded && event->flag && !*event->flag)
        return;
    if (succeeded && event->index) {
        finish(thread, event, *event->index, 0, true);
    } else if (succeeded && event->ended) {
        for (int i = 0; i < *event->ended; i++)
            finish(thread, event, event->indices[i], i, true);
    } else {
        for (int i = 0; i < event->count; i++)
            finish(thread, event, i, i, succeeded);
    }
}

void weir_mpi_completion(struct weir_completion *event, intptr_t result)
{
    struct weir_thread *thread = weir_mpi_end(&event->call);
    if (!thread)
        return;
    if (event->watched) {
        weir_call_occupy(thread, &event->call, WEIR_WORK_DATA);
        finish_ended(thread, event, result == 0);
    }
    weir_thread_leave(thread);
}

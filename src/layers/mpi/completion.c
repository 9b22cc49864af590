/* Matches the calls that wait for and test requests with the calls that made them. */
#include "layers/mpi/requests.h"

/* A call's requests as they were beforehand, and then room for statuses that it ignores. A loop
 * that polls passes the same handles again, and finds them here with no search. */
struct weir_watch_list {
    struct weir_watches head;
    struct watch {
        struct weir_request *request;
        weir_handle handle;
        struct weir_pending pending;
    } items[];
};

WEIR_INLINE struct weir_watch_list *list_for(struct weir_thread *thread, int count)
{
    struct weir_watch_list **list = &thread->requests[thread->outer.call != 0];
    if (weir_likely(*list && (*list)->head.capacity >= count))
        return *list;
    size_t capacity = (size_t)count * 2;
    size_t each = sizeof(struct watch) + sizeof(struct weir_mpi_status);
    struct weir_watch_list *larger =
        count > INT32_MAX / 2 ? NULL
                              : weir_spool_take(sizeof **list + capacity * each, WEIR_NEED_TOTALS);
    if (!larger) {
        weir_thread_lose_call();
        return NULL;
    }
    larger->head.capacity = (int)capacity;
    larger->head.item_size = sizeof(struct watch);
    weir_spool_publish(&larger->head.block, WEIR_BLOCK_WATCHES);
    return *list = larger;
}

/* Another thread may be given the handle the moment its request ends, before the call returns. So
 * what is pending is taken from the request beforehand, and given back if it has not ended. */
WEIR_INLINE bool watch_one(struct watch *watch, weir_handle handle)
{
    watch->pending.site = NULL;
    if (weir_unlikely(watch->handle != handle || !watch->request)) {
        watch->handle = handle;
        watch->request = weir_request_find(handle);
        if (!watch->request)
            return false;
    }
    if (!watch->request->pending.site)
        return false;
    watch->pending = watch->request->pending;
    watch->request->pending.site = NULL;
    return true;
}

WEIR_INLINE void give_back(const struct weir_completion *event)
{
    for (int i = 0; i < event->count; i++) {
        const struct watch *watch = &event->watched->items[i];
        if (watch->pending.site)
            watch->request->pending.site = watch->pending.site;
    }
}

bool weir_completion_begin(struct weir_completion *event)
{
    struct weir_thread *thread = weir_guard_admit(&event->call);
    if (weir_unlikely(!thread))
        return false;
    struct weir_watch_list *list =
        event->requests && event->count > 0 ? list_for(thread, event->count) : NULL;
    bool any = false;
    for (int i = 0; list && i < event->count; i++)
        any |= watch_one(&list->items[i], weir_mpi_handle_at(event->requests, i));
    /* The handle's next use may be by a function that Weir does not know. */
    if (weir_unlikely(event->frees) && list && list->items->request)
        list->items->request->maker = NULL;
    if (any) {
        event->watched = list;
        if (weir_mpi_points_to(event->statuses, WEIR_MPI_STATUS_IGNORE) && !event->frees)
            event->statuses = list->items + list->head.capacity;
    }
    weir_guard_address(&event->call)->requests = event->count;
    weir_guard_start(thread, &event->call, NULL);
    return true;
}

/* Returns whether the request was a file access. */
WEIR_INLINE bool finish(struct weir_thread *thread, struct weir_completion *event, int index,
                        int status_index, intptr_t result)
{
    if (index < 0 || index >= event->count || !event->watched->items[index].pending.site)
        return false;
    struct watch *watch = &event->watched->items[index];
    const char *status = event->statuses;
    status = status ? status + (size_t)status_index * weir_mpi.abi->status_size : NULL;
    int error = (int)result;
    if (weir_unlikely(error) && status && event->several &&
        error == weir_mpi_number(WEIR_MPI_ERR_IN_STATUS))
        memcpy(&error, status + weir_mpi.abi->error_offset, sizeof error);
    /* After a failure, only a request whose handle was taken away is known to have ended. */
    if (weir_unlikely(error) && weir_mpi_handle_at(event->requests, index) == watch->handle)
        return false;
    if (weir_likely(!error) && (status || watch->pending.is_io))
        event->received += weir_pending_finish(thread, &watch->pending, status);
    watch->pending.site = NULL;
    return watch->pending.is_io;
}

WEIR_INLINE bool finish_ended(struct weir_thread *thread, struct weir_completion *event,
                              intptr_t result)
{
    bool is_told =
        result == 0 || (event->several && result == weir_mpi_number(WEIR_MPI_ERR_IN_STATUS));
    bool is_io = false;
    if (result == 0 && event->flag && !*event->flag)
        return event->count == 1 && event->watched->items->pending.is_io;
    if (weir_likely(!event->several && !event->index))
        return finish(thread, event, 0, 0, result);
    if (is_told && event->index)
        return finish(thread, event, *event->index, 0, result);
    for (int i = 0; i < (is_told && event->ended ? *event->ended : event->count); i++)
        is_io |= finish(thread, event, is_told && event->ended ? event->indices[i] : i,
                        event->several ? i : 0, result);
    return is_io;
}

void weir_mpi_completion(struct weir_completion *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    bool is_io = event->watched && finish_ended(thread, event, result);
    if (event->watched)
        give_back(event);
    weir_guard_leave_having(thread, &event->call, is_io ? WEIR_WORK_DATA : WEIR_WORK_MESSAGES,
                            (struct weir_moved){.received = event->received});
}

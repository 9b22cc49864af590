/* Notes requests as they are made, and counts the starts of persistent ones. */
#include "layers/mpi/requests.h"

struct weir_request *weir_request_find(weir_handle handle)
{
    struct weir_request *request =
        weir_handle_get(WEIR_HANDLE_MPI_REQUEST, handle, sizeof *request);
    if (request)
        request->handle = handle;
    else
        weir_thread_lose_call();
    return request;
}

void weir_request_keep(const void *place, struct weir_site *site,
                       const struct weir_traffic *traffic, const struct weir_deliveries *deliveries)
{
    struct weir_request *request = weir_request_renew(site, place);
    if (!request)
        return;
    request->maker = site;
    request->receives = false;
    request->each = *traffic;
    if (request->deliveries)
        request->deliveries->count = 0;
    if (deliveries && weir_deliveries_for(&request->deliveries, deliveries->count)) {
        request->deliveries->count = deliveries->count;
        memcpy(request->deliveries->items, deliveries->items,
               (size_t)deliveries->count * sizeof *deliveries->items);
    }
}

bool weir_posting_begin(struct weir_posting *event)
{
    return weir_guard_begin(&event->call);
}

void weir_mpi_posted(struct weir_posting *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    if (result == 0)
        weir_request_address(event->call.site, event->request, (struct weir_address){0});
    weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

bool weir_start_begin(struct weir_start *event)
{
    return weir_guard_begin(&event->call);
}

/* Returns the bytes that it sends. */
static int64_t start(struct weir_thread *thread, struct weir_request *request)
{
    if (request->receives) {
        request->pending = (struct weir_pending){.site = request->maker, .room = request->each.in};
        return 0;
    }
    struct weir_cell *cell = weir_request_cell(thread, request->maker);
    if (cell)
        weir_traffic_count(thread, cell, &request->each);
    if (request->deliveries)
        weir_deliveries_count(thread, request->deliveries);
    return request->each.out.bytes;
}

void weir_mpi_started(struct weir_start *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    struct weir_moved moved = {0};
    for (int i = 0; result == 0 && !weir_process.paused && i < event->count; i++) {
        struct weir_request *request =
            weir_handle_find(WEIR_HANDLE_MPI_REQUEST, weir_mpi_handle_at(event->requests, i));
        if (request && request->maker)
            moved.sent += start(thread, request);
    }
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}

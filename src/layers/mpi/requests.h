/* Follows requests, for what a receive or a read really got and what each start moves. */
#pragma once

#include "layers/mpi/collectives.h"

#pragma GCC visibility push(hidden)

/* What is still to be counted when a request ends. */
struct weir_pending {
    struct weir_site *site; /* of the call that made it; NULL if there is nothing */
    struct weir_payload room;
    struct weir_name *file; /* that it reads */
    uint64_t start, end;    /* of that call, for a read */
    bool is_io;
    bool is_untold; /* its status will not be filled in */
};

/* What is attached to a request's handle. */
struct weir_request {
    struct weir_address address; /* first, as struct weir_request_block has it */
    weir_handle handle;
    struct weir_pending pending;
    /* For a persistent one: */
    struct weir_site *maker;
    bool receives; /* `each.in` is the most that it can get */
    struct weir_traffic each;
    struct weir_deliveries *deliveries;
};

/* NULL if memory has run out. */
struct weir_request *weir_request_find(weir_handle handle);

/* The state of a request that a call has just made, which its site then holds too; or NULL. */
WEIR_INLINE struct weir_request *weir_request_made(struct weir_site *site, const void *place)
{
    weir_handle handle = weir_mpi_handle_at(place, 0);
    if (weir_unlikely(!site->request || site->request->handle != handle))
        site->request = weir_request_find(handle);
    return site->request;
}

/* Every call that makes a request must give it an address, or it would keep that of the handle's
 * last use. */
WEIR_INLINE void weir_request_address(struct weir_site *site, const void *place,
                                      struct weir_address address)
{
    struct weir_request *request = weir_request_made(site, place);
    if (weir_likely(request))
        request->address = address;
}

/* The state of a request that a call has just made, cleared of the handle's last use; or NULL. */
WEIR_INLINE struct weir_request *weir_request_renew(struct weir_site *site, const void *place)
{
    struct weir_request *request = weir_request_made(site, place);
    if (weir_likely(request))
        request->maker = request->pending.site = NULL;
    return request;
}

/* Notes that the request which the site has just addressed is a receive. */
WEIR_INLINE void weir_request_expect(struct weir_site *site, struct weir_payload room,
                                     bool persistent, bool is_untold)
{
    struct weir_request *request = site->request;
    if (weir_unlikely(!request))
        return;
    request->maker = request->pending.site = NULL;
    if (weir_unlikely(persistent)) {
        request->maker = site;
        request->receives = true;
        request->each.in = room;
    } else if (weir_likely(!weir_process.paused)) {
        request->pending =
            (struct weir_pending){.site = site, .room = room, .is_untold = is_untold};
    }
}

/* Notes a persistent request that moves the same at each start. */
void weir_request_keep(const void *place, struct weir_site *site,
                       const struct weir_traffic *traffic,
                       const struct weir_deliveries *deliveries);

/* The calling thread's cell for the call that made a request, which may be another thread's. */
WEIR_INLINE struct weir_cell *weir_request_cell(struct weir_thread *thread,
                                                const struct weir_site *made)
{
    if (weir_likely(made->cell->owner == thread))
        return made->cell;
    struct weir_site *site = weir_guard_site_at(thread, made->id, made->caller);
    return site && site->kind == WEIR_SITE_PROGRAM ? site->cell : NULL;
}

void weir_mpiio_count_read(const struct weir_pending *read, int64_t bytes);

/* A cancelled request's status may keep the count of an earlier one. */
WEIR_INLINE bool weir_status_is_cancelled(const void *status)
{
    int words[4], flag = 0;
    if (weir_mpi.count_form == WEIR_COUNT_HIDDEN)
        return weir_mpi_ask(Test_cancelled, status, &flag) && flag;
    memcpy(words, status, sizeof words);
    return weir_mpi.count_form == WEIR_COUNT_SPLIT ? words[1] & 1 : words[3];
}

/* Counts what has arrived. With no status, all that there was room for. Returns the bytes, if
 * they are a message's. */
WEIR_INLINE int64_t weir_pending_finish(struct weir_thread *thread,
                                        const struct weir_pending *pending, const void *status)
{
    struct weir_payload got = pending->room;
    if (weir_unlikely(pending->is_io && !pending->file))
        return 0;
    if (weir_unlikely(pending->is_untold))
        status = NULL;
    if (status && !pending->is_io && weir_unlikely(weir_status_is_cancelled(status)))
        return 0;
    got.bytes = status ? weir_mpi_bytes_received(status, got.bytes) : got.bytes;
    if (weir_unlikely(pending->file)) {
        weir_mpiio_count_read(pending, got.bytes);
        if (weir_process.paused)
            return 0;
    }
    struct weir_cell *cell = weir_request_cell(thread, pending->site);
    if (weir_likely(cell))
        weir_site_count_bytes(cell, 0, got.bytes);
    weir_payload_count(thread, got);
    return pending->file ? 0 : got.bytes;
}

/* A call that makes a request which has no peer. */
struct weir_posting {
    struct weir_call call;
    const void *request;
};

bool weir_posting_begin(struct weir_posting *event);
void weir_mpi_posted(struct weir_posting *event, intptr_t result);

struct weir_start {
    struct weir_call call;
    int count;
    const void *requests;
};

bool weir_start_begin(struct weir_start *event);
void weir_mpi_started(struct weir_start *event, intptr_t result);

/* A call that may end some of `count` requests. Fields that the function lacks are NULL. */
struct weir_completion {
    struct weir_call call;
    const void *requests;
    void *statuses;
    const int *flag, *index, *ended, *indices;
    struct weir_watch_list *watched;
    int64_t received;
    int count;
    bool several; /* it has a status for each request that it ends */
    bool frees;
};

bool weir_completion_begin(struct weir_completion *event);
void weir_mpi_completion(struct weir_completion *event, intptr_t result);

#pragma GCC visibility pop

/* Counts MPI-IO reads and writes. A write that succeeds moves all it was given; a read moves what
 * its status says, which for split and nonblocking calls comes later. */
#include "layers/mpiio/file.h"

#include "runtime/tally.h"

/* The slot for a direction, given the one for reading. The schema keeps each pair together. */
#define SLOT(name, direction) (CELL_MPIIO_##name + (int)(direction))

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

/* The heat map is shared with any signal handler's I/O, so these enter the thread's state. */
void weir_mpiio_count_read(const struct weir_pending *read, int64_t bytes)
{
    struct weir_thread *thread = weir_thread_enter(&bytes);
    if (!thread)
        return;
    struct weir_cell *cell = weir_cell_of(thread, read->file, WEIR_MPIIO);
    if (cell)
        count_bytes(cell, WEIR_READ, &(struct weir_call){.start = read->start, .end = read->end},
                    bytes);
    weir_thread_leave(thread);
}

WEIR_INLINE void count_call(const struct weir_file_access *event, bool begins, int64_t bytes)
{
    static const int first_slots[] = {
        [WEIR_INDEPENDENT] = CELL_MPIIO_INDEP_READS,
        [WEIR_COLLECTIVE] = CELL_MPIIO_COLL_READS,
        [WEIR_SPLIT] = CELL_MPIIO_SPLIT_READS,
        [WEIR_NONBLOCKING] = CELL_MPIIO_NB_READS,
    };
    enum weir_direction direction = event->direction;
    struct weir_thread *thread = weir_thread_enter(event);
    if (weir_unlikely(!thread))
        return;
    struct weir_cell *cell = weir_cell_of(thread, event->open->name, WEIR_MPIIO);
    if (weir_likely(cell)) {
        weir_cell_time(cell, (enum weir_timer)direction, SLOT(F_READ_TIME, direction),
                       &event->call);
        weir_cell_stamp(cell, SLOT(F_READ_START_TIMESTAMP, direction),
                        SLOT(F_READ_END_TIMESTAMP, direction), &event->call);
    }
    if (weir_likely(cell) && begins) {
        cell->slots[first_slots[event->kind] + (int)direction]++;
        weir_cell_turn(cell, CELL_MPIIO_RW_SWITCHES, direction);
        if (direction == WEIR_WRITE)
            count_bytes(cell, WEIR_WRITE, &event->call, bytes);
    }
    weir_thread_leave(thread);
}

static void follow_up(struct weir_thread *thread, const struct weir_file_access *event,
                      struct weir_payload payload)
{
    struct weir_pending pending = {
        .site = event->call.site,
        .room = payload,
        .file = event->direction == WEIR_READ ? event->open->name : NULL,
        .start = event->call.start,
        .end = event->call.end,
        .is_io = true,
    };
    struct weir_request *request = event->kind == WEIR_NONBLOCKING
                                       ? weir_request_renew(event->call.site, event->request)
                                       : NULL;
    if (request)
        request->address = (struct weir_address){.name = event->open->name, .is_file = true};
    if (event->kind == WEIR_SPLIT)
        event->open->split = pending;
    else if (request)
        request->pending = pending;
    else
        weir_pending_finish(thread, &pending, event->status);
}

WEIR_INLINE bool is_countable(const struct weir_file_access *event, intptr_t result)
{
    if (weir_unlikely(result == 0 && !event->open))
        weir_thread_lose_call();
    return weir_likely(result == 0 && event->open);
}

void weir_mpiio_access(struct weir_file_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    int64_t bytes = -1;
    if (is_countable(event, result)) {
        struct weir_payload payload =
            weir_payload_of(thread, event->call.site, event->count, event->type);
        count_call(event, true, bytes = payload.bytes);
        if (weir_unlikely(thread->in_library))
            weir_beneath_count(thread, WEIR_LEVEL_MPIIO, CELL_UNDER_MPIIO_MPIIO_READS,
                               event->direction, weir_access_moved(event, bytes), &event->call);
        if (event->direction == WEIR_WRITE && weir_likely(!weir_process.paused)) {
            weir_site_count_bytes(event->call.site->cell, payload.bytes, 0);
            weir_payload_count(thread, payload);
        }
        if (event->direction == WEIR_READ || event->kind >= WEIR_SPLIT)
            follow_up(thread, event, payload);
    }
    if (weir_is_tracing())
        weir_offsets_trace(thread, event, bytes);
    weir_guard_lower(thread, &event->call, WEIR_WORK_DATA);
}

void weir_mpiio_split_end(struct weir_file_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    if (is_countable(event, result)) {
        count_call(event, false, 0);
        if (event->open->split.site)
            weir_pending_finish(thread, &event->open->split, event->status);
        event->open->split.site = NULL;
    }
    weir_trace_plain(thread, &event->call, event->open ? event->open->name : NULL);
    weir_guard_lower(thread, &event->call, WEIR_WORK_DATA);
}

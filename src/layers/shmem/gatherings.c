/* Counts the bytes that a PE gives to a collective and takes from it. */
#include "layers/shmem/shmem.h"

bool weir_gathering_begin(struct weir_gathering *event)
{
    return weir_guard_begin(&event->call);
}

static struct weir_moved count(const struct weir_gathering *event, bool is_root, int members)
{
    int64_t one = (int64_t)(event->count * event->width), all = one * members;
    const int64_t sent_and_received[][2] = {
        [WEIR_SHMEM_BROADCAST] = {is_root ? one : 0, is_root ? 0 : one},
        [WEIR_SHMEM_REDUCE] = {one, one},
        /* Only the others know how much they give. */
        [WEIR_SHMEM_COLLECT] = {one, 0},
        [WEIR_SHMEM_COLLECT_EQUAL] = {one, all},
        [WEIR_SHMEM_ALL_TO_ALL] = {all, all},
    };
    const int64_t *bytes = sent_and_received[event->shape];
    if (!weir_process.paused)
        weir_site_count_bytes(event->call.site->cell, bytes[0], bytes[1]);
    return (struct weir_moved){NULL, bytes[0], bytes[1]};
}

void weir_shmem_set_gathered(struct weir_gathering *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    unsigned root = (unsigned)event->first + ((unsigned)event->root << (event->log_stride & 31));
    struct weir_moved moved =
        count(event, root == (unsigned)weir_process.image->rank, event->members);
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}

static int ask_team(void **function, const char *name, void *team)
{
    int (*ask)(void *) = __atomic_load_n(function, __ATOMIC_RELAXED);
    if (!ask)
        __atomic_store_n(function, ask = weir_symbol_next(name, NULL), __ATOMIC_RELAXED);
    return ask ? ask(team) : 0;
}

void weir_shmem_team_gathered(struct weir_gathering *event, intptr_t result)
{
    static void *my_pe, *pes;
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    struct weir_moved moved = {0};
    if (result == 0)
        moved = count(event, ask_team(&my_pe, "shmem_team_my_pe", event->team) == event->root,
                      ask_team(&pes, "shmem_team_n_pes", event->team));
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}

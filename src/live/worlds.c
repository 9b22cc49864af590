/* Sorts a job's ranks into MPI worlds. Among the worlds of one launcher and size, the nth process
 * of each rank is in the nth world, as in the log. */
#include "live/reading.h"

#include "base/hash.h"

enum { DEEPEST = 64 }; /* ids may form a loop */

static int32_t outermost_launcher(const struct weir_live_job *job,
                                  const struct weir_live_process *process)
{
    int32_t launcher = 0;
    for (int depth = 0; process && depth < DEEPEST; depth++) {
        const struct weir_live_process *parent = NULL;
        weir_each (other, &job->processes)
            parent = other->is_running && other->pid == process->parent_pid ? other : parent;
        launcher = parent && parent->is_launcher ? parent->pid : launcher;
        process = parent;
    }
    return launcher;
}

static int by_start(const void *a, const void *b)
{
    const struct weir_live_process *first = a, *second = b;
    return WEIR_COMPARE(first->start, second->start);
}

static int by_place(const void *a, const void *b)
{
    const struct weir_live_process *first = a, *second = b;
    if (!first->ranks || !second->ranks)
        return first->ranks || second->ranks ? !first->ranks - !second->ranks : by_start(a, b);
    return first->world != second->world ? WEIR_COMPARE(first->world, second->world)
                                         : WEIR_COMPARE(first->rank, second->rank);
}

/* A world in which no rank runs is given no number. */
static void enrol(struct weir_live_job *job)
{
    struct weir_index ranks = {0}, worlds = {0};
    WEIR_VECTOR(uint64_t) seen = {0}, keys = {0};
    weir_sort(&job->processes, by_start);
    weir_each (process, &job->processes) {
        uint64_t *key = weir_append(&keys);
        if (!process->ranks)
            continue;
        if (!process->family)
            process->family = weir_hash_word((uint64_t)outermost_launcher(job, process) << 32 |
                                             (uint32_t)process->ranks);
        uint64_t *turns = weir_sure(
            weir_index_item(&ranks, &seen, process->family + (uint32_t)process->rank, NULL));
        *key = process->family + (*turns)++;
        if (process->is_running)
            weir_number_in(&worlds, *key);
    }
    for (size_t i = 0; i < keys.count; i++)
        job->processes.items[i].world = weir_index_find(&worlds, keys.items[i]);
    job->worlds = worlds.count;
    weir_index_free(&ranks);
    weir_index_free(&worlds);
    free(seen.items);
    free(keys.items);
}

static void find_peers(struct weir_live_job *job)
{
    struct weir_seating seating = {0};
    weir_each (process, &job->processes)
        weir_seating_add(&seating, process->world, &process->memberships);
    weir_each (process, &job->processes)
        weir_awaits_resolve(&process->call.awaits, &seating, process->world);
    weir_seating_free(&seating);
}

void weir_live_arrange(struct weir_live_job *job)
{
    enrol(job);
    size_t kept = 0;
    weir_each (process, &job->processes) {
        if (process->is_running || process->world != WEIR_ABSENT)
            job->processes.items[kept++] = *process;
        else
            weir_live_process_free(process);
    }
    job->processes.count = kept;
    weir_sort(&job->processes, by_place);
    find_peers(job);
}

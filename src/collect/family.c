/* Replays the events in order of time to find the job's processes, their parents and their ranks.
 * An id may be used again, so it means the process that last had it. */
#include "collect/harvest.h"

#include "model/usage.h"

struct replay {
    struct weir_harvest *harvest;
    struct weir_index pids;
    WEIR_VECTOR(size_t) holders;
    uint32_t home, space; /* the PID namespaces of the collector, and of the event in hand */
};

static uint64_t key_of(const struct replay *replay, int32_t pid)
{
    return (uint64_t)replay->space << 32 | (uint32_t)pid;
}

static size_t holder_of(const struct replay *replay, int32_t pid)
{
    size_t number = weir_index_find(&replay->pids, key_of(replay, pid));
    return number < replay->holders.count ? replay->holders.items[number] : WEIR_NOBODY;
}

static struct weir_member *member_at(const struct replay *replay, size_t number)
{
    return number == WEIR_NOBODY ? NULL : &replay->harvest->members.items[number];
}

static void hold(struct replay *replay, int32_t pid, size_t holder)
{
    size_t number = weir_number_in(&replay->pids, key_of(replay, pid));
    if (number == replay->holders.count)
        weir_append(&replay->holders);
    replay->holders.items[number] = holder;
}

/* A process whose parent is in another namespace has two ids. It is taken for the latest child that
 * has not shown itself under the other. */
static struct weir_member *find_outside(struct replay *replay, int32_t pid)
{
    enum { MOST_CANDIDATES = 1024 };
    size_t count = replay->harvest->members.count;
    for (size_t number = count; number-- > 0 && count - number <= MOST_CANDIDATES;) {
        struct weir_member *member = member_at(replay, number);
        if (!member->last && !member->death && member->parent != WEIR_NOBODY) {
            hold(replay, pid, number);
            return member;
        }
    }
    return NULL;
}

static struct weir_member *give_birth(struct replay *replay, const struct weir_event *event,
                                      size_t parent)
{
    struct weir_harvest *harvest = replay->harvest;
    hold(replay, event->pid, harvest->members.count);
    const char *command = parent == WEIR_NOBODY ? "?" : member_at(replay, parent)->command;
    struct weir_member *member = weir_append(&harvest->members);
    *member = (struct weir_member){.pid = event->pid,
                                   .parent = parent,
                                   .reaper = parent,
                                   .command = command,
                                   .start = event->time};
    return member;
}

static bool has_exited(const struct weir_member *member)
{
    return member->last && !member->exec && member->last->image.ending == WEIR_EXITED;
}

bool weir_member_exited(const struct weir_member *member)
{
    return member->death ? WIFEXITED(member->death->wait_status) : has_exited(member);
}

static void add_totals(struct weir_totals *sum, const struct weir_totals *more)
{
    uint64_t sums[sizeof *sum / sizeof(uint64_t)], parts[sizeof sums / sizeof *sums];
    memcpy(sums, sum, sizeof sums);
    memcpy(parts, more, sizeof parts);
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++)
        sums[i] += parts[i];
    memcpy(sum, sums, sizeof sums);
}

static void attach(struct weir_harvest *harvest, struct weir_member *member,
                   struct weir_digest *digest)
{
    const struct weir_image *image = &digest->image;
    digest->process = (size_t)(member - harvest->members.items);
    member->last = digest;
    member->exec = NULL;
    if (!member->busiest || digest->totals.io_time > member->busiest->totals.io_time)
        member->busiest = digest;
    member->command = digest->command ? digest->command : member->command;
    /* Between fork and exec, a rank is still its launcher. */
    digest->is_launcher = !image->ranks && weir_is_launcher(member->command);
    member->end = digest->last_seen;
    member->threads = (uint32_t)weir_later(member->threads, image->threads);
    member->memory = weir_later(member->memory, digest->memory);
    member->bypasses |= image->bypasses;
    member->aborted |= image->aborted != 0;
    member->paused |= image->paused != 0;
    add_totals(&member->totals, &digest->totals);
    if (image->rank >= 0 && image->rank < image->ranks) {
        member->is_rank = true;
        member->rank = image->rank;
        member->world_size = image->ranks;
    }
}

static void bury(struct replay *replay, struct weir_member *member, const struct weir_event *event,
                 size_t reaper)
{
    member->death = event;
    if (!has_exited(member))
        member->end = weir_later(member->end, event->time);
    if (reaper >= (size_t)(member - replay->harvest->members.items))
        return;
    member->reaper = reaper;
    struct weir_usage *reaped = &member_at(replay, reaper)->reaped;
    if (event->usage.known) {
        __builtin_add_overflow(reaped->user_us, event->usage.user_us, &reaped->user_us);
        __builtin_add_overflow(reaped->system_us, event->usage.system_us, &reaped->system_us);
    }
}

static void play(struct replay *replay, const struct weir_event *event)
{
    struct weir_harvest *harvest = replay->harvest;
    struct weir_digest *witness =
        event->witness == WEIR_NOBODY ? NULL : &harvest->digests.items[event->witness];
    replay->space = witness && witness->image.space ? witness->image.space : replay->home;
    size_t teller = witness ? witness->process : WEIR_NOBODY,
           holder = holder_of(replay, event->pid);
    struct weir_member *member = member_at(replay, holder);
    bool running = member && !member->death && !has_exited(member);

    if (event->kind == WEIR_EVENT_DEATH) {
        if (member && !member->death)
            bury(replay, member, event, teller);
    } else if (event->kind == WEIR_EVENT_IMAGE && witness) {
        if (!running)
            member = witness->image.parent_pid ? NULL : find_outside(replay, event->pid);
        if (!member)
            member = give_birth(replay, event, holder_of(replay, witness->image.parent_pid));
        attach(harvest, member, witness);
    } else if (event->kind == WEIR_EVENT_NO_ROOM) {
        member = running ? member : give_birth(replay, event, WEIR_NOBODY);
        member->no_room = true;
    } else {
        /* A child that shares its parent's memory tells of its exec in the parent's spool. */
        if (!running || (holder != teller && (member->last || member->parent != teller)))
            member = give_birth(replay, event, teller);
        if (*event->program) {
            member->exec = event;
            member->command = event->program;
        }
    }
}

static int by_time(const void *a, const void *b)
{
    const struct weir_event *first = a, *second = b;
    return first->time != second->time ? WEIR_COMPARE(first->time, second->time)
                                       : WEIR_COMPARE(first->kind, second->kind);
}

static void add_launch(struct weir_harvest *harvest, int32_t pid, uint64_t time,
                       const char *program)
{
    *weir_append(&harvest->events) = (struct weir_event){WEIR_EVENT_LAUNCH, pid, time, WEIR_NOBODY,
                                                         .program = weir_sure(strdup(program))};
}

/* What `weir run` saw of its command; at a station, what each rank's saw. */
static void add_ledger_events(struct weir_harvest *harvest)
{
    const struct weir_progress *progress = &harvest->ledger->progress;
    if (progress->pid)
        add_launch(harvest, progress->pid, harvest->ledger->origin, harvest->ledger->command);
    if (progress->pid && progress->ended)
        *weir_append(&harvest->events) = (struct weir_event){WEIR_EVENT_DEATH,
                                                             progress->pid,
                                                             progress->last_seen,
                                                             WEIR_NOBODY,
                                                             .wait_status = progress->wait_status,
                                                             progress->usage,
                                                             &progress->kernel};
    weir_each (end, &harvest->ends) {
        add_launch(harvest, end->pid, end->start, end->program);
        *weir_append(&harvest->events) = (struct weir_event){
            WEIR_EVENT_DEATH, end->pid,    end->end, WEIR_NOBODY, .wait_status = end->wait_status,
            end->usage,       &end->kernel};
    }
}

/* A process that nobody saw end is taken to have lasted as long as its parent, or else the job. */
static void settle(struct weir_harvest *harvest, struct weir_member *member)
{
    const struct weir_member *parent =
        member->parent == WEIR_NOBODY ? NULL : &harvest->members.items[member->parent];
    if (!member->death && !has_exited(member)) {
        bool outlived = !parent || (member->last && member->last->live);
        member->end = weir_later(member->end, outlived ? harvest->end : parent->end);
    }
    member->end = weir_later(member->end, member->start);
    member->is_launcher = !member->is_rank && weir_is_launcher(member->command);
}

/* Until its exec, such a process was a copy of the launcher, and only that much of it is here. */
void weir_harvest_disown(struct weir_harvest *harvest)
{
    weir_each (member, &harvest->members) {
        const struct weir_member *parent =
            member->parent == WEIR_NOBODY ? NULL : &harvest->members.items[member->parent];
        if (!parent || !parent->is_launcher || !member->exec || member->is_rank)
            continue;
        member->command = parent->command;
        member->is_launcher = true;
        member->exec = NULL;
    }
}

void weir_harvest_family(struct weir_harvest *harvest)
{
    struct replay replay = {.harvest = harvest, .home = weir_pid_space()};
    harvest->end = weir_later(harvest->ledger->origin, harvest->ledger->progress.last_seen);
    weir_each (digest, &harvest->digests) {
        digest->process = WEIR_NOBODY;
        harvest->end = weir_later(harvest->end, digest->last_seen);
    }
    add_ledger_events(harvest);
    weir_sort(&harvest->events, by_time);
    weir_each (event, &harvest->events)
        play(&replay, event);
    weir_each (member, &harvest->members)
        settle(harvest, member);
    weir_index_free(&replay.pids);
    free(replay.holders.items);
}

/* Writes the PROCESS record of each process. */
#include "collect/harvest.h"

#include "calls.h"

#include <math.h>

#define NOTABLE_SECONDS 0.01

static void tell_ending(const struct weir_harvest *harvest, const struct weir_member *member,
                        union weir_value *values)
{
    const struct weir_digest *last = member->exec ? NULL : member->last;
    bool exited = weir_member_exited(member);
    values[PROCESS_STATUS].integer = WEIR_UNKNOWN;
    if (member->death) {
        int status = member->death->wait_status;
        values[PROCESS_STATUS].integer = exited ? WEXITSTATUS(status) : WTERMSIG(status);
    } else if (exited && last) {
        values[PROCESS_STATUS].integer = last->image.status;
    }
    values[PROCESS_ENDING].text = exited               ? "exit"
                                  : member->death      ? "signal"
                                  : last && last->live ? "running"
                                                       : "lost";
    /* At an exit, other threads may be anywhere; one that waits on a pipe is no news. */
    if (!last || !last->call || (exited && !last->call_is_io && !last->call_is_mpi))
        return;
    values[PROCESS_CALL].text = weir_call_spelling(last->call);
    values[PROCESS_CALL_FILE].text = last->call_file ? last->call_file : "";
    values[PROCESS_F_CALL_TIMESTAMP].real = weir_harvest_timestamp(harvest, last->call_since);
    values[PROCESS_F_STUCK_TIME].real = weir_harvest_seconds(harvest, weir_member_stuck(member));
}

static double own_seconds(int64_t microseconds, int64_t of_children)
{
    return microseconds > of_children ? ((double)microseconds - (double)of_children) / 1e6 : 0;
}

/* What a parent learns by waiting includes the children that the process itself waited for. */
static void tell_usage(const struct weir_member *member, union weir_value *values)
{
    bool own = member->last && !member->exec && member->last->image.ending == WEIR_EXITED;
    struct weir_usage usage = {0}, children = own ? usage : member->reaped;
    if (own || member->death)
        usage = own ? member->last->image.usage : member->death->usage;
    values[PROCESS_PEAK_MEMORY].integer = usage.known ? usage.peak_bytes : WEIR_UNKNOWN;
    values[PROCESS_F_USER_TIME].real =
        usage.known ? own_seconds(usage.user_us, children.user_us) : WEIR_UNKNOWN;
    values[PROCESS_F_SYSTEM_TIME].real =
        usage.known ? own_seconds(usage.system_us, children.system_us) : WEIR_UNKNOWN;
}

static void tell_totals(const struct weir_harvest *harvest, const struct weir_member *member,
                        union weir_value *values)
{
    const struct weir_totals *totals = &member->totals;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        values[PROCESS_BYTES_READ + way].integer = (int64_t)totals->file_bytes[way];
        values[PROCESS_PIPE_BYTES_READ + way].integer = (int64_t)totals->pipe_bytes[way];
        values[PROCESS_DEVICE_BYTES_READ + way].integer = (int64_t)totals->device_bytes[way];
        values[PROCESS_UNSEEN_BYTES_READ + way].integer = member->unseen.bytes[way];
    }
    values[PROCESS_UNSEEN_PROGRAM].text = member->unseen.programs;
    values[PROCESS_UNSEEN_CAUSE].text = member->unseen.cause ? member->unseen.cause : "";
    values[PROCESS_THREADS].integer = member->threads;
    values[PROCESS_WEIR_MEMORY].integer = (int64_t)member->memory;
    values[PROCESS_FOLDED_CALLS].integer = (int64_t)totals->folded_calls;
    values[PROCESS_LOST_CALLS].integer = (int64_t)totals->lost_calls;
    double stuck = values[PROCESS_F_STUCK_TIME].real;
    values[PROCESS_F_IO_TIME].real =
        fmin(weir_harvest_seconds(harvest, totals->io_time) + stuck,
             weir_harvest_seconds(harvest, member->end - member->start));
    values[PROCESS_F_IO_THREAD_TIME].real =
        weir_harvest_seconds(harvest, totals->io_thread_time) + stuck;
    values[PROCESS_F_META_THREAD_TIME].real =
        weir_harvest_seconds(harvest, totals->meta_thread_time);
    const struct weir_digest *last = member->exec ? NULL : member->last;
    bool waits = last && last->call_is_mpi && !last->call_is_io && member->end > last->call_since;
    uint64_t waiting = waits ? member->end - last->call_since : 0;
    values[PROCESS_F_MPI_TIME].real =
        fmin(weir_harvest_seconds(harvest, totals->mpi_time + waiting),
             weir_harvest_seconds(harvest, member->end - member->start) -
                 values[PROCESS_F_IO_TIME].real);
    values[PROCESS_F_MPI_THREAD_TIME].real =
        weir_harvest_seconds(harvest, totals->mpi_thread_time + waiting);
    values[PROCESS_PAUSED].integer = member->paused;
    values[PROCESS_F_PIPE_TIME].real = weir_harvest_seconds(harvest, totals->pipe_time);
}

/* A shell that ends by exec is still named for its own command if the I/O was mostly its own. */
static const char *command_of(const struct weir_harvest *harvest, const struct weir_member *member)
{
    const struct weir_digest *busiest = member->busiest;
    bool stands_out = busiest && busiest->command && !member->is_rank &&
                      busiest->totals.io_time > member->totals.io_time / 2 &&
                      weir_harvest_seconds(harvest, busiest->totals.io_time) > NOTABLE_SECONDS;
    return stands_out ? busiest->command : member->command;
}

static const char *peers_of(struct weir_harvest *harvest, const struct weir_seating *seating,
                            const struct weir_member *member)
{
    struct weir_awaits *awaits =
        &harvest->digests.items[member->last - harvest->digests.items].awaits;
    weir_awaits_resolve(awaits, seating, member->world);
    return weir_harvest_text(harvest, weir_awaits_spell(awaits).text);
}

void weir_harvest_processes(struct weir_harvest *harvest)
{
    struct weir_seating seating = {0};
    weir_each (member, &harvest->members)
        if (member->is_rank)
            weir_seating_add(&seating, member->world, &member->last->memberships);
    weir_each (member, &harvest->members) {
        const char *role = member->is_rank ? "rank" : member->is_launcher ? "launcher" : "other";
        const struct weir_world *world =
            member->is_in_world ? &harvest->worlds.items[member->world] : NULL;
        union weir_value values[PROCESS_COUNTERS] = {
            [PROCESS_NUMBER].integer = member - harvest->members.items,
            [PROCESS_PARENT].integer =
                member->parent == WEIR_NOBODY ? WEIR_UNKNOWN : (int64_t)member->parent,
            [PROCESS_PID].integer = member->pid,
            [PROCESS_STEP].integer = member->is_in_world ? (int64_t)member->world : WEIR_UNKNOWN,
            [PROCESS_STEP_RANK].integer = world ? member->rank - world->first : WEIR_UNKNOWN,
            [PROCESS_STEP_RANKS].integer = world ? world->size : WEIR_UNKNOWN,
            [PROCESS_HOST].text = harvest->ledger->host,
            [PROCESS_ROLE].text = role,
            [PROCESS_CALL].text = "",
            [PROCESS_CALL_FILE].text = "",
            [PROCESS_CALL_PEERS].text = "",
            [PROCESS_F_START_TIMESTAMP].real = weir_harvest_timestamp(harvest, member->start),
            [PROCESS_F_END_TIMESTAMP].real = weir_harvest_timestamp(harvest, member->end),
        };
        tell_ending(harvest, member, values);
        if (*values[PROCESS_CALL].text)
            values[PROCESS_CALL_PEERS].text = peers_of(harvest, &seating, member);
        tell_usage(member, values);
        tell_totals(harvest, member, values);
        const char *command = command_of(harvest, member);
        if (weir_sieve_stops_program(&harvest->sieve, command))
            command = "<EXCLUDED>";
        uint64_t id = weir_record_id(command, strlen(command));
        weir_writer_add_name(harvest->writer, id, command);
        weir_writer_add_record(harvest->writer, &(struct weir_record){&weir_modules[WEIR_PROCESS],
                                                                      id, member->rank, values});
    }
    weir_seating_free(&seating);
}

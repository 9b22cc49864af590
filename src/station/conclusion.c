/* A folder that holds its whole job gives the log. Any other leaves a part, and the last to do so
 * joins them. */
#include "station/conclusion.h"

#include "collect/collect.h"
#include "collect/listing.h"
#include "station/roll.h"

#include <unistd.h>

/* How long `weir run` waits for one more station to leave. */
enum { PATIENCE_MILLISECONDS = 3000, STEP_MILLISECONDS = 10 };

static bool count_name(void *count, const char *name)
{
    (void)name;
    ++*(size_t *)count;
    return true;
}

/* The keepers of ranks that were killed are a moment behind their launcher. */
static void await_stations(const struct weir_parts *parts)
{
    size_t fewest = SIZE_MAX;
    for (long waited = 0, step = 1; waited < PATIENCE_MILLISECONDS; waited += step) {
        size_t count = 0;
        if (!weir_list(parts->fd, WEIR_PARTS_OPEN, count_name, &count) || !count)
            return;
        waited = count < fewest ? 0 : waited;
        fewest = count;
        step = STEP_MILLISECONDS + (long)count / 10;
        usleep((useconds_t)step * 1000);
    }
}

static bool add_part(const struct weir_parts *parts, struct weir_harvest *harvest,
                     struct weir_error *error)
{
    const struct weir_ledger *ledger = harvest->ledger;
    const struct weir_gathering *gathering = &ledger->progress.gathering;
    if (gathering->is_stored && !weir_harvest_has_news(harvest))
        return true;
    if (weir_harvest_is_unfinished(harvest))
        weir_parts_mark(parts, WEIR_PARTS_CUT);
    harvest->is_part = true;
    return weir_parts_add(parts, ledger,
                          ledger->kinship.tenure == WEIR_OF_RUN ? WEIR_PART_OF_RUN
                          : gathering->time                     ? WEIR_PART_LATER
                                                                : WEIR_PART_OF_STATION,
                          weir_harvest_fill, harvest, error);
}

/* Whoever joins makes the lock before looking for marks, and a station removes its mark before
 * looking for the lock. So a part that comes late is always joined by one of the two. */
static bool leave(const struct weir_parts *parts, const struct weir_harvest *harvest, bool is_eager,
                  struct weir_assembly *assembly, struct weir_error *error)
{
    const struct weir_ledger *ledger = harvest->ledger;
    bool is_run = ledger->kinship.tenure == WEIR_OF_RUN;
    int lock = is_run ? weir_parts_lock(parts) : -1;
    weir_roll_leave(parts, &ledger->kinship);
    bool is_last = weir_parts_leave(parts, ledger);
    if (is_run)
        await_stations(parts);
    else if (is_last || is_eager || weir_parts_has(parts, WEIR_PARTS_LOCK))
        lock = weir_parts_lock(parts);
    if (lock < 0)
        return !is_run || weir_fail_errno(error, "%s", parts->path);
    struct weir_error cause;
    bool is_joined = weir_parts_assemble(parts, assembly, &cause);
    close(lock);
    return is_joined ||
           weir_fail(error, "%s; the parts are kept in %s", cause.message, parts->path);
}

/* Ranks without MPI need not run at the same time, so even one host may have several stations. */
static bool is_part(const struct weir_harvest *harvest)
{
    const struct weir_ledger *ledger = harvest->ledger;
    const struct weir_kinship *kinship = &ledger->kinship;
    return kinship->has_entered ||
           (kinship->tenure == WEIR_OF_LAUNCH && !weir_harvest_used_mpi(harvest) &&
            !weir_harvest_has_all_ranks(harvest)) ||
           (kinship->tenure != WEIR_OF_KEEPER && weir_parts_exist(ledger));
}

/* As when the ranks' program was not found. An empty log would be in the way of the next attempt.
 */
static bool never_started(const struct weir_harvest *harvest)
{
    return harvest->ledger->kinship.tenure == WEIR_OF_LAUNCH && !harvest->digests.count &&
           !harvest->ends.count && !harvest->unreadable && !harvest->raided;
}

static bool conclude(struct weir_folder *folder, struct weir_harvest *harvest, bool is_eager,
                     struct weir_assembly *assembly, struct weir_error *error)
{
    const struct weir_kinship *kinship = &folder->ledger.kinship;
    bool is_wanted = kinship->needs_mpi ? weir_harvest_used_mpi(harvest) : !never_started(harvest);
    if (is_wanted ? !is_part(harvest) : !kinship->has_entered) {
        if (is_wanted && !weir_harvest_publish(harvest, folder, assembly->path, error))
            return false;
        weir_folder_remove(folder);
        return true;
    }
    /* If the marks were deleted, the last to leave may not be the last host. */
    assembly->is_final = kinship->tenure == WEIR_OF_RUN || kinship->is_enclosed ||
                         (weir_harvest_used_mpi(harvest) &&
                          (!kinship->has_entered || weir_parts_await(&folder->ledger)));
    struct weir_parts parts;
    if (!weir_parts_enter(&parts, &folder->ledger, error))
        return false;
    bool is_done = !is_wanted || add_part(&parts, harvest, error);
    if (is_done) {
        weir_folder_remove(folder);
        is_done = leave(&parts, harvest, is_eager, assembly, error);
    }
    weir_parts_close(&parts);
    return is_done;
}

bool weir_conclude_into(struct weir_folder *folder, bool is_eager, struct weir_assembly *assembly,
                        struct weir_error *error)
{
    struct weir_harvest harvest = {0};
    bool is_done = weir_harvest_read(&harvest, folder, error) &&
                   conclude(folder, &harvest, is_eager, assembly, error);
    weir_harvest_free(&harvest);
    return is_done;
}

bool weir_conclude(struct weir_folder *folder, bool is_eager, char path[PATH_MAX],
                   struct weir_error *error)
{
    struct weir_assembly assembly = {0};
    bool is_done = weir_conclude_into(folder, is_eager, &assembly, error);
    memcpy(path, assembly.path, PATH_MAX);
    return is_done;
}

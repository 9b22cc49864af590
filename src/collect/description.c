/* Describes a job as a whole: how it ended, when, and on what file systems. */
#include "collect/collect.h"

#include <inttypes.h>
#include <math.h>
#include <mntent.h>
#include <signal.h>
#include <sys/timex.h>

typedef WEIR_VECTOR(struct weir_mount) mount_list;

static bool holds_data(const char *type)
{
    static const char *const others[] = {
        "autofs",  "binfmt_misc", "bpf",      "cgroup",     "cgroup2",   "configfs",
        "debugfs", "devpts",      "efivarfs", "fusectl",    "mqueue",    "nsfs",
        "pstore",  "rpc_pipefs",  "rootfs",   "securityfs", "selinuxfs", "tracefs"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(type, others[i]) == 0)
            return false;
    return true;
}

/* Of two mounts on one path, the later hides the earlier. */
static void read_mounts(mount_list *mounts)
{
    FILE *table = setmntent("/proc/self/mounts", "re");
    if (!table)
        return;
    for (const struct mntent *entry; (entry = getmntent(table));) {
        if (!holds_data(entry->mnt_type))
            continue;
        struct weir_mount *place = NULL;
        weir_each (mount, mounts)
            place = strcmp(mount->path, entry->mnt_dir) == 0 ? mount : place;
        if (!place)
            (place = weir_append(mounts))->path = weir_sure(strdup(entry->mnt_dir));
        free((char *)place->type);
        place->type = weir_sure(strdup(entry->mnt_type));
    }
    endmntent(table);
}

/* It became a program that Weir is not in, and no parent of it saw how that ended. */
static bool is_out_of_sight(const struct weir_member *member)
{
    return member->exec && !member->death;
}

/* A pipeline's writer is routinely ended by a signal, and so is a helper of a job that succeeds. */
static bool is_cut_short(const struct weir_member *member, bool job_failed)
{
    if (member->aborted)
        return true;
    if (member->is_rank && !is_out_of_sight(member))
        return !weir_member_exited(member) || (!member->exec && member->last->call_is_mpi);
    return job_failed && member->death && WIFSIGNALED(member->death->wait_status) &&
           WTERMSIG(member->death->wait_status) != SIGPIPE;
}

static bool is_of_station(const struct weir_harvest *harvest)
{
    return harvest->ledger->kinship.tenure != WEIR_OF_RUN;
}

static int status_from(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

/* A station has a command for each process that came to it. The first that failed speaks. */
int weir_harvest_status(const struct weir_harvest *harvest)
{
    const struct weir_progress *progress = &harvest->ledger->progress;
    if (!is_of_station(harvest))
        return progress->ended ? status_from(progress->wait_status) : WEIR_UNKNOWN;
    int status = 0;
    weir_each (member, &harvest->members)
        if (member->parent == WEIR_NOBODY && status <= 0) {
            int own = member->death                ? status_from(member->death->wait_status)
                      : weir_member_exited(member) ? member->last->image.status
                                                   : WEIR_UNKNOWN;
            status = own ? own : status;
        }
    return status;
}

static bool is_command_unfinished(const struct weir_harvest *harvest)
{
    const struct weir_ledger *ledger = harvest->ledger;
    const struct weir_member *first = harvest->members.items;
    if (ledger->progress.ended)
        return !WIFEXITED(ledger->progress.wait_status);
    /* A launcher's helper, such as an ssh, may well be killed. The enclosing run knows better. */
    if (ledger->kinship.is_enclosed && !ledger->kinship.launch)
        return false;
    return !harvest->members.count ||
           !(weir_member_exited(first) || (is_of_station(harvest) && is_out_of_sight(first)));
}

bool weir_harvest_is_unfinished(const struct weir_harvest *harvest)
{
    bool unfinished = is_command_unfinished(harvest);
    bool failed = weir_harvest_status(harvest) > 0;
    weir_each (member, &harvest->members)
        unfinished |= is_cut_short(member, failed);
    return unfinished;
}

/* In microseconds: as measured in the gathering, or else as the host's time service admits. */
static int64_t clock_error(const struct weir_gathering *gathering)
{
    struct timex service = {0};
    if (gathering->time)
        return (gathering->clock_error + 999) / 1000;
    return adjtimex(&service) < 0 || service.status & STA_UNSYNC ? WEIR_UNKNOWN : service.maxerror;
}

static void describe(const struct weir_harvest *harvest, char *text)
{
    const struct weir_ledger *ledger = harvest->ledger;
    int status = ledger->kinship.is_enclosed ? WEIR_UNKNOWN : weir_harvest_status(harvest);
    text = stpcpy(text, "lib_ver=3.5.0\nweir_version=" WEIR_VERSION "\n");
    if (harvest->ranks)
        text = stpcpy(text, weir_harvest_used_mpi(harvest) ? "weir_mpi=1\n" : "weir_mpi=0\n");
    if (harvest->worlds.count > 1)
        text += sprintf(text, "weir_worlds=%zu\n", harvest->worlds.count);
    if (status >= 0)
        text += sprintf(text, "weir_status=%d\n", status);
    if (weir_harvest_is_unfinished(harvest))
        text = stpcpy(text, "weir_unfinished=1\n");
    if (harvest->is_part && harvest->ranks)
        text += sprintf(text, WEIR_CLOCK_ERROR_KEY "=%" PRId64 "\n",
                        clock_error(&ledger->progress.gathering));
    if (harvest->sieve.settings.per_rank.number)
        text = stpcpy(text, "weir_per_rank=1\n");
    if (harvest->has_left_out)
        text += sprintf(text, "weir_left_out=1\nweir_left_out_bytes=%" PRIu64 "\n",
                        harvest->left_out_bytes);
    if (harvest->unreadable)
        text += sprintf(text, "weir_unreadable_spools=%zu\n", harvest->unreadable);
    if (harvest->trace_error)
        sprintf(text, "weir_trace_errno=%d\n", harvest->trace_error);
}

/* On the wall clock of the host that gathered, if one did. */
static struct timespec time_of(const struct weir_ledger *ledger, double seconds)
{
    seconds += ((double)(uint32_t)ledger->start.tv_nsec +
                (double)ledger->progress.gathering.clock_offset) /
               1e9;
    double whole = floor(seconds);
    return (struct timespec){(time_t)((uint64_t)ledger->start.tv_sec + (uint64_t)(int64_t)whole),
                             (long)((seconds - whole) * 1e9)};
}

bool weir_harvest_finish(struct weir_harvest *harvest, int fd, struct weir_error *error)
{
    char metadata[512];
    mount_list mounts = {0};
    describe(harvest, metadata);
    read_mounts(&mounts);
    const struct weir_ledger *ledger = harvest->ledger;
    struct weir_job job = {
        .uid = ledger->uid,
        .job_id = ledger->job_id,
        .ranks = harvest->ranks ? harvest->ranks : 1,
        .start = time_of(ledger, 0),
        .end = time_of(ledger, weir_harvest_timestamp(harvest, harvest->end)),
        .command = ledger->command,
        .metadata = metadata,
        .mounts = mounts.items,
        .mount_count = mounts.count,
    };
    bool written = weir_writer_finish(harvest->writer, &job, fd, error);
    weir_each (mount, &mounts) {
        free((char *)mount->path);
        free((char *)mount->type);
    }
    free(mounts.items);
    return written;
}

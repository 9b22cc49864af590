/* Takes a harvest through its steps, and describes the job as a whole. */
#include "collect/collect.h"

#include "log/destination.h"

#include <math.h>
#include <mntent.h>
#include <signal.h>
#include <unistd.h>

typedef WEIR_VECTOR(struct weir_mount) mount_list;

bool weir_harvest_start(struct weir_harvest *harvest, const struct weir_ledger *ledger,
                        struct weir_error *error)
{
    harvest->ledger = ledger;
    return (harvest->writer = weir_writer_new(error));
}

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

/* A pipeline's writer is routinely ended by a signal, and so is a helper of a job that succeeds. */
static bool is_cut_short(const struct weir_member *member, bool job_failed)
{
    if (member->aborted)
        return true;
    if (member->is_rank)
        return !weir_member_exited(member) || (!member->exec && member->last->call_is_mpi);
    return job_failed && member->death && WIFSIGNALED(member->death->wait_status) &&
           WTERMSIG(member->death->wait_status) != SIGPIPE;
}

static bool is_unfinished(const struct weir_harvest *harvest)
{
    const struct weir_progress *progress = &harvest->ledger->progress;
    bool unfinished = progress->ended ? !WIFEXITED(progress->wait_status)
                                      : !harvest->members.count ||
                                            !weir_member_exited(&harvest->members.items[0]);
    bool failed = progress->ended && progress->wait_status != 0;
    weir_each (member, &harvest->members)
        unfinished |= is_cut_short(member, failed);
    return unfinished;
}

static void describe(const struct weir_harvest *harvest, char *text)
{
    const struct weir_progress *progress = &harvest->ledger->progress;
    int status = progress->wait_status;
    text = stpcpy(text, "lib_ver=3.5.0\nweir_version=" WEIR_VERSION "\n");
    if (harvest->ranks)
        text = stpcpy(text, "weir_mpi=1\n");
    if (harvest->worlds.count > 1)
        text += sprintf(text, "weir_worlds=%zu\n", harvest->worlds.count);
    if (progress->ended)
        text += sprintf(text, "weir_status=%d\n",
                        WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    if (is_unfinished(harvest))
        text = stpcpy(text, "weir_unfinished=1\n");
    if (harvest->unreadable)
        text += sprintf(text, "weir_unreadable_spools=%zu\n", harvest->unreadable);
    if (harvest->trace_error)
        sprintf(text, "weir_trace_errno=%d\n", harvest->trace_error);
}

static struct timespec end_of(const struct weir_harvest *harvest)
{
    const struct timespec *start = &harvest->ledger->start;
    double whole, part = modf(weir_harvest_timestamp(harvest, harvest->end) +
                                  (double)(uint32_t)start->tv_nsec / 1e9,
                              &whole);
    return (struct timespec){(time_t)((uint64_t)start->tv_sec + (uint64_t)whole),
                             (long)(part * 1e9)};
}

bool weir_harvest_write(struct weir_harvest *harvest, int fd, struct weir_error *error)
{
    weir_harvest_family(harvest);
    weir_harvest_worlds(harvest);
    weir_harvest_audit(harvest);
    weir_harvest_stuck(harvest);
    weir_harvest_reduce(harvest);
    weir_harvest_lustre(harvest);
    weir_harvest_heatmaps(harvest);
    weir_harvest_processes(harvest);
    if (!weir_harvest_traces(harvest, error))
        return false;

    char metadata[256];
    mount_list mounts = {0};
    describe(harvest, metadata);
    read_mounts(&mounts);
    const struct weir_ledger *ledger = harvest->ledger;
    struct weir_job job = {
        .uid = ledger->uid,
        .job_id = ledger->job_id,
        .ranks = harvest->ranks ? harvest->ranks : 1,
        .start = ledger->start,
        .end = end_of(harvest),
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

void weir_harvest_free(struct weir_harvest *harvest)
{
    weir_each (digest, &harvest->digests) {
        free(digest->command);
        free(digest->call_file);
        free(digest->awaits.items);
        free(digest->memberships.items);
    }
    weir_each (event, &harvest->events)
        free(event->program);
    weir_each (text, &harvest->texts)
        free(*text);
    free(harvest->texts.items);
    weir_each (kept, &harvest->layouts)
        free(kept->bytes);
    free(harvest->layouts.items);
    weir_index_free(&harvest->striped);
    free(harvest->places.items);
    weir_index_free(&harvest->text_numbers);
    weir_index_free(&harvest->addresses);
    weir_symbols_free(&harvest->symbols);
    free(harvest->digests.items);
    free(harvest->events.items);
    free(harvest->shares.items);
    free(harvest->values.items);
    free(harvest->heat.items);
    free(harvest->members.items);
    free(harvest->worlds.items);
    weir_index_free(&harvest->restated);
    free(harvest->restated_ids.items);
    weir_index_free(&harvest->digested);
    weir_writer_free(harvest->writer);
}

static bool write_draft(void *harvest, int fd, struct weir_error *error)
{
    return weir_harvest_write(harvest, fd, error);
}

bool weir_collect(struct weir_folder *folder, char path[PATH_MAX], struct weir_error *error)
{
    struct weir_ledger *ledger = &folder->ledger;
    struct weir_harvest harvest = {.folder = folder, .raided = !weir_folder_has_ledger(folder)};
    char *draft = ledger->progress.draft;
    memcpy(path, ledger->destination, PATH_MAX);
    weir_draft_discard(draft);
    weir_draft_name(path, draft);
    weir_folder_save_progress(folder);
    bool published =
        weir_harvest_start(&harvest, ledger, error) &&
        weir_store_read(folder, weir_harvest_digest, &harvest, error) &&
        weir_destination_publish(path, draft, ledger->force, write_draft, &harvest, error);
    weir_harvest_free(&harvest);
    if (published)
        weir_folder_remove(folder);
    return published;
}

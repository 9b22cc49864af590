/* Finds this node's job folders, and follows each from snapshot to snapshot. */
#include "live/reading.h"

#include "base/hash.h"
#include "launch/child.h"
#include "weir/format.h"

#include <errno.h>
#include <unistd.h>

struct search {
    struct weir_live *live;
    char host[HOST_NAME_MAX + 1];
    struct weir_index paths; /* two of the places may be one */
    int64_t private;
};

static void free_job(struct weir_live_job *job)
{
    weir_each (process, &job->processes)
        weir_live_process_free(process);
    weir_each (file, &job->files)
        free(file->path);
    free(job->processes.items);
    free(job->files.items);
    weir_live_notes_clear(&job->notes);
    weir_index_free(&job->file_numbers);
    weir_index_free(&job->settled);
    weir_symbols_free(&job->symbols);
    free(job);
}

static struct weir_live_job *job_of(struct weir_live *live, const struct weir_folder *folder)
{
    uint64_t key = weir_hash_text(folder->ledger.origin, folder->path, strlen(folder->path));
    weir_each (job, &live->jobs)
        if ((*job)->key == key)
            return *job;
    struct weir_live_job *job = *weir_append(&live->jobs) = weir_sure(calloc(1, sizeof *job));
    job->key = key;
    return job;
}

static void update(struct weir_live_job *job)
{
    const struct weir_ledger *ledger = &job->folder.ledger;
    uint64_t before = job->now;
    double ticks = (double)ledger->ticks_per_second;
    job->now = weir_clock_read(&(struct weir_clock){.cycles = ledger->cycles});
    job->seconds = job->now > ledger->origin ? (double)(job->now - ledger->origin) / ticks : 0;
    job->is_found = true;
    job->is_finishing = ledger->progress.ended;
    weir_live_notes_clear(&job->notes);
    weir_live_read_spools(job);
    weir_live_rate(job, before ? (double)(job->now - before) / ticks : WEIR_UNKNOWN);
    weir_live_arrange(job);
    weir_live_explain(job);
}

static bool is_alive(int32_t pid, uint64_t birth)
{
    return birth && weir_birth_of(pid) == birth;
}

static void watch(struct search *search, const struct weir_folder *folder, uid_t owner)
{
    const struct weir_ledger *ledger = &folder->ledger;
    struct weir_live_notes *notes = &search->live->notes;
    if (strcmp(ledger->host, search->host) != 0) {
        weir_live_note(notes, "elsewhere",
                       weir_live_text("%s: its job is on %s", folder->path, ledger->host));
    } else if (is_alive(ledger->run_pid, ledger->run_birth) ||
               is_alive(ledger->progress.pid, ledger->progress.birth) ||
               !weir_folder_is_quiet(folder)) {
        struct weir_live_job *job = job_of(search->live, folder);
        job->folder = *folder;
        job->owner = owner;
        update(job);
    } else if (weir_folder_has_ledger(folder)) {
        weir_live_note(
            notes, "dead",
            weir_live_text("%s: its job died; 'weir recover' builds the log", folder->path));
    }
}

static void visit(void *context, const char *path, uid_t owner)
{
    struct search *search = context;
    struct weir_folder folder = {.fd = -1};
    struct weir_error error;
    size_t known = search->paths.count;
    if (!realpath(path, folder.path) ||
        weir_number_in(&search->paths, weir_hash_text(0, folder.path, strlen(folder.path))) < known)
        return;
    if (weir_folder_peek(&folder, &error))
        watch(search, &folder, owner);
    else if (errno == EACCES && owner != geteuid())
        search->private ++;
    else if (errno != ENOENT) /* which is a job that has not begun, or is being cleared away */
        weir_live_note(&search->live->notes, "unreadable", weir_live_text("%s", error.message));
    weir_folder_close(&folder);
}

static void note_ending(struct weir_live_notes *endings, const struct weir_live_job *job)
{
    if (endings->count == WEIR_LIVE_ENDINGS) {
        free(endings->items->text);
        memmove(endings->items, endings->items + 1, --endings->count * sizeof *endings->items);
    }
    /* Its age is that of the last snapshot that had it, which may be long ago. */
    weir_live_note(endings, "ended",
                   weir_live_text("Ended after at least %s: %.200s",
                                  weir_format_duration(job->seconds).text,
                                  job->folder.ledger.command));
}

/* Not by their seconds, which are read one after another. */
static int by_age(const void *a, const void *b)
{
    const struct weir_live_job *const *first = a, *const *second = b;
    const struct weir_ledger *one = &(*first)->folder.ledger, *other = &(*second)->folder.ledger;
    return one->run_birth != other->run_birth ? WEIR_COMPARE(one->run_birth, other->run_birth)
                                              : WEIR_COMPARE(one->run_pid, other->run_pid);
}

void weir_live_refresh(struct weir_live *live)
{
    struct search search = {.live = live};
    gethostname(search.host, sizeof search.host - 1);
    weir_live_notes_clear(&live->notes);
    weir_each (job, &live->jobs)
        (*job)->is_found = false;
    size_t kept = 0;
    weir_folders_find(live->place, visit, &search);
    weir_index_free(&search.paths);
    if (search.private)
        weir_live_note(&live->notes, "private",
                       weir_live_text("Jobs of other users, which only they may see: %s",
                                      weir_format_count(search.private).text));
    weir_sort(&live->jobs, by_age);
    weir_each (job, &live->jobs) {
        if ((*job)->is_found) {
            live->jobs.items[kept++] = *job;
            continue;
        }
        note_ending(&live->endings, *job);
        free_job(*job);
    }
    live->jobs.count = kept;
}

void weir_live_free(struct weir_live *live)
{
    weir_each (job, &live->jobs)
        free_job(*job);
    free(live->jobs.items);
    weir_live_notes_clear(&live->notes);
    weir_live_notes_clear(&live->endings);
}

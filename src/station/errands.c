/* Answers the roll call, and makes the log of a branch of the tree. */
#include "station/errands.h"

#include "collect/collect.h"
#include "model/desk.h"
#include "station/roll.h"

#include <fcntl.h>
#include <unistd.h>

#define DRAFT "answer-draft"

enum { MOST_BRANCHES = 64, NEW_FILE = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW };

static bool write_snapshot(struct weir_folder *folder, int fd)
{
    struct weir_harvest harvest = {.is_part = true, .is_snapshot = true};
    struct weir_gathering *gathering = &folder->ledger.progress.gathering;
    struct weir_error error;
    bool is_written = weir_harvest_read(&harvest, folder, &error);
    gathering->digest = weir_harvest_fingerprint(&harvest);
    gathering->time = folder->ledger.progress.last_seen;
    weir_folder_save_progress(folder);
    is_written = is_written && weir_harvest_write(&harvest, fd, &error);
    weir_harvest_free(&harvest);
    return is_written;
}

/* The station's own log is one more branch. */
static bool join_branches(struct weir_folder *folder, const struct weir_parts *parts,
                          const struct weir_errand *errand, int fd)
{
    static char paths[MOST_BRANCHES][WEIR_DESK_PATH];
    struct weir_job_part branches[MOST_BRANCHES];
    int count = errand->number + 1;
    if (count < 1 || count > MOST_BRANCHES)
        return false;
    for (int i = 0; i < count; i++)
        branches[i] = (struct weir_job_part){weir_desk_path(folder->path, WEIR_BRANCH, i, paths[i]),
                                             WEIR_PART_GATHERED, 0};
    struct weir_parts_to_join all = {branches, (size_t)count, .folder = folder->path};
    struct weir_error error;
    int own = open(paths[count - 1], NEW_FILE, 0600);
    bool is_done = own >= 0 && write_snapshot(folder, own) &&
                   (errand->kind == WEIR_ASK_FOR_LOG
                        ? weir_parts_fill(&all, fd, &error)
                        : weir_parts_add(parts, &folder->ledger, WEIR_PART_GATHERED,
                                         weir_parts_fill, &all, &error) &&
                              write(fd, "", 1) == 1);
    if (own >= 0)
        close(own);
    for (int i = 0; i < count; i++)
        unlink(paths[i]);
    return is_done;
}

static bool answer(struct weir_folder *folder, const struct weir_parts *parts,
                   const struct weir_errand *errand, int fd)
{
    if (errand->kind == WEIR_ASK_FOR_ROLL) {
        weir_roll_answer(parts, &folder->ledger.kinship, errand->number, fd);
        return true;
    }
    struct weir_gathering *gathering = &folder->ledger.progress.gathering;
    gathering->clock_offset = errand->clock_offset;
    gathering->clock_error = errand->clock_error;
    return errand->number ? join_branches(folder, parts, errand, fd) : write_snapshot(folder, fd);
}

void weir_errand_run(struct weir_folder *folder, const struct weir_errand *errand)
{
    folder->ledger.progress.gathering.is_stored |= errand->kind == WEIR_TELL_STORED;
    if (errand->kind == WEIR_TELL_STORED || errand->kind == WEIR_ASK_TO_CLOSE)
        return;
    struct weir_parts parts;
    int fd = openat(folder->fd, DRAFT, NEW_FILE, 0600);
    if (fd < 0)
        return;
    if (!weir_parts_open(&parts, &folder->ledger) || !answer(folder, &parts, errand, fd))
        (void)!ftruncate(fd, 0);
    weir_parts_close(&parts);
    close(fd);
    renameat(folder->fd, DRAFT, folder->fd, WEIR_ANSWER);
}

/* Lists folders in parallel, one depth at a time. Of the ways to a file or folder the shortest
 * wins, and then the least, which also ends any loop of links. */
#include "archive/walk.h"

#include "archive/suspect.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Smaller ones stay in order of path, which keeps those of a folder together. */
enum { LARGE_LOG = 64 << 10 };

#define PLACES                                                                                     \
    "(device, inode, depth, path, stamp, bulk, PRIMARY KEY (device, inode)) WITHOUT ROWID;"
#define ADD_PLACE                                                                                  \
    "INSERT INTO %s VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (device, inode) DO UPDATE "              \
    "SET depth = excluded.depth, path = excluded.path "                                            \
    "WHERE (excluded.depth, excluded.path) < (depth, path)"

bool weir_walk_note(struct weir_walk *walk, const struct weir_error *problem,
                    struct weir_error *error)
{
    weir_sql_bind_text(walk->add_problem, 1, problem->message);
    return weir_sql_finish(walk->add_problem, error);
}

static bool note_cause(struct weir_walk *walk, const char *path, int cause,
                       struct weir_error *error)
{
    struct weir_error problem;
    errno = cause;
    /* The cause must fit after the longest path. */
    weir_fail_errno(&problem, "%.900s", path);
    return weir_walk_note(walk, &problem, error);
}

static bool add(struct weir_walk *walk, const char *path, const struct stat *status,
                struct weir_error *error)
{
    if (walk->shunned && status->st_dev == walk->shunned->st_dev &&
        status->st_ino == walk->shunned->st_ino)
        return true;
    bool is_folder = S_ISDIR(status->st_mode);
    sqlite3_stmt *insert = is_folder ? walk->add_folder : walk->add_file;
    char stamp[WEIR_STAMP_ROOM];
    snprintf(stamp, sizeof stamp, "%" PRIu64 " %" PRId64 " %" PRId64 ".%09ld",
             (uint64_t)status->st_ino, (int64_t)status->st_size, (int64_t)status->st_mtim.tv_sec,
             status->st_mtim.tv_nsec);
    sqlite3_bind_int64(insert, 1, (int64_t)status->st_dev);
    sqlite3_bind_int64(insert, 2, (int64_t)status->st_ino);
    sqlite3_bind_int64(insert, 3, walk->depth);
    weir_sql_bind_text(insert, 4, path);
    weir_sql_bind_text(insert, 5, stamp);
    sqlite3_bind_int64(insert, 6, walk->search->is_in_order ? 0 : status->st_size / LARGE_LOG);
    walk->progress->found += !is_folder;
    if (walk->search->tell)
        walk->search->tell(walk->progress);
    return weir_sql_finish(insert, error);
}

/* Called without the lock. */
static bool take_entry(struct weir_walk *walk, DIR *listing, const char *folder, const char *name,
                       struct weir_error *error)
{
    char path[PATH_MAX + NAME_MAX + 2];
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    int length = snprintf(path, sizeof path, "%s%s%s", folder, slash, name);
    struct stat status;
    int cause = fstatat(dirfd(listing), name, &status, 0) != 0 ? errno : 0;
    if (length >= PATH_MAX)
        cause = ENAMETOOLONG;
    /* A link that leads nowhere hides no log, unless it is named as one. */
    if ((cause == ENOENT || cause == ELOOP || cause == ENOTDIR) && !weir_is_log_name(name))
        return true;
    if (!cause && !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode) && !weir_is_log_name(name))
        return true;
    pthread_mutex_lock(&walk->crew.lock);
    bool is_kept = cause ? note_cause(walk, path, cause, error) : add(walk, path, &status, error);
    pthread_mutex_unlock(&walk->crew.lock);
    return is_kept;
}

static enum weir_step list_folder(void *context, struct weir_error *error)
{
    struct weir_walk *walk = context;
    enum weir_step step = weir_sql_step(walk->folders, error);
    if (step != WEIR_STEP_ROW)
        return step;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", weir_sql_text(walk->folders, 0));
    pthread_mutex_unlock(&walk->crew.lock);
    DIR *listing = opendir(folder);
    bool is_kept = true;
    for (struct dirent *entry; listing && is_kept && (errno = 0, entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            is_kept = take_entry(walk, listing, folder, entry->d_name, error);
    int cause = errno;
    if (listing)
        closedir(listing);
    pthread_mutex_lock(&walk->crew.lock);
    is_kept = is_kept && (!cause || note_cause(walk, folder, cause, error));
    return is_kept ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
}

static bool open_lists(struct weir_walk *walk, struct weir_error *error)
{
    sqlite3 *lists = walk->lists = weir_sql_open(NULL, error);
    return lists &&
           weir_sql_run(lists, error,
                        "PRAGMA journal_mode = OFF; BEGIN;"
                        "CREATE TABLE folders " PLACES "CREATE INDEX depths ON folders (depth);"
                        "CREATE TABLE files " PLACES "CREATE TABLE problems (message)") &&
           (walk->add_folder = weir_sql_prepare(lists, error, ADD_PLACE, "folders")) &&
           (walk->add_file = weir_sql_prepare(lists, error, ADD_PLACE, "files")) &&
           (walk->add_problem =
                weir_sql_prepare(lists, error, "INSERT INTO problems VALUES (?)")) &&
           (walk->folders =
                weir_sql_prepare(lists, error, "SELECT path FROM folders WHERE depth = ?")) &&
           (walk->files = weir_sql_prepare(
                lists, error, "SELECT path, stamp, depth FROM files ORDER BY bulk DESC, path"));
}

bool weir_walk_run(struct weir_walk *walk, struct weir_error *error)
{
    if (!open_lists(walk, error))
        return false;
    for (char *const *path = walk->search->paths; *path; path++) {
        struct stat status;
        if (stat(*path, &status) != 0 ? !note_cause(walk, *path, errno, error)
                                      : !add(walk, *path, &status, error))
            return false;
    }
    for (int64_t deepest;;) {
        if (!weir_sql_number(walk->lists, "SELECT ifnull(max(depth), -1) FROM folders", &deepest,
                             error))
            return false;
        if (deepest < walk->depth)
            break;
        sqlite3_reset(walk->folders);
        sqlite3_bind_int64(walk->folders, 1, walk->depth++);
        if (!weir_crew_run(&walk->crew, list_folder, walk, error))
            return false;
    }
    return weir_sql_number(walk->lists, "SELECT count(*) FROM files", &walk->progress->found,
                           error);
}

enum weir_step weir_walk_next(struct weir_walk *walk, struct weir_found *found,
                              struct weir_error *error)
{
    enum weir_step step = weir_sql_step(walk->files, error);
    if (step == WEIR_STEP_ROW) {
        snprintf(found->path, sizeof found->path, "%s", weir_sql_text(walk->files, 0));
        snprintf(found->stamp, sizeof found->stamp, "%s", weir_sql_text(walk->files, 1));
        found->is_argument = sqlite3_column_int64(walk->files, 2) == 0;
    }
    return step;
}

bool weir_walk_complain(struct weir_walk *walk, struct weir_error *error)
{
    sqlite3_stmt *problems =
        weir_sql_prepare(walk->lists, error, "SELECT DISTINCT message FROM problems ORDER BY 1");
    enum weir_step step = WEIR_STEP_FAILED;
    while (problems && (step = weir_sql_step(problems, error)) == WEIR_STEP_ROW) {
        struct weir_error problem;
        weir_fail(&problem, "%s", weir_sql_text(problems, 0));
        walk->search->complain(&problem);
        walk->progress->problems++;
    }
    return step == WEIR_STEP_END;
}

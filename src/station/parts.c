/* Finds and makes the folders of parts. Each host does a fixed number of operations there, however
 * many hosts there are. */
#include "station/parts.h"

#include "base/hash.h"
#include "base/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLOCK "clock"

enum { MARK_LONGEST = sizeof WEIR_PARTS_OPEN "/0123456789abcdef" };

static bool is_ours(const struct stat *info)
{
    return S_ISDIR(info->st_mode) && info->st_uid == geteuid() && !(info->st_mode & 0077);
}

static void spell(const struct weir_ledger *ledger, uint64_t token, char path[PATH_MAX])
{
    const char *log = ledger->destination;
    snprintf(path, PATH_MAX, "%.*s" WEIR_PARTS_PREFIX "%016" PRIx64 WEIR_PARTS_SUFFIX,
             (int)(basename(log) - log), log, token);
}

/* A name that someone else has taken is passed over for the next, by every host alike. */
static bool find(const struct weir_ledger *ledger, char path[PATH_MAX], struct stat *info)
{
    for (uint64_t token = ledger->kinship.token;; token = weir_hash_word(token + 1)) {
        spell(ledger, token, path);
        if (lstat(path, info) != 0)
            return false;
        if (is_ours(info))
            return true;
    }
}

bool weir_parts_exist(const struct weir_ledger *ledger)
{
    char path[PATH_MAX];
    return find(ledger, path, &(struct stat){0});
}

bool weir_parts_open_path(struct weir_parts *parts, const char *path)
{
    struct stat info;
    memmove(parts->path, path, strlen(path) + 1);
    parts->fd = open(parts->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (parts->fd >= 0 && !(fstat(parts->fd, &info) == 0 && is_ours(&info))) {
        weir_parts_close(parts);
        errno = EPERM;
    }
    return parts->fd >= 0;
}

bool weir_parts_open(struct weir_parts *parts, const struct weir_ledger *ledger)
{
    parts->fd = -1;
    return find(ledger, parts->path, &(struct stat){0}) && weir_parts_open_path(parts, parts->path);
}

void weir_parts_close(struct weir_parts *parts)
{
    if (parts->fd >= 0)
        close(parts->fd);
    parts->fd = -1;
}

/* Ages are read off the file system's clock, since this host's may be far from it. A launch that
 * was cut short leaves its parts as it ends, which must not make it look young. */
static bool is_of_earlier_launch(const char *path, const struct stat *folder)
{
    struct weir_parts parts;
    struct stat now, first;
    if (!weir_parts_open_path(&parts, path))
        return false;
    bool is_cut = weir_parts_has(&parts, WEIR_PARTS_CUT) &&
                  fstatat(parts.fd, WEIR_PARTS_LOG, &first, AT_SYMLINK_NOFOLLOW) == 0;
    /* A preloaded library that shifts the time would put its own in place of the NULL. */
    bool is_old = weir_syscall(SYS_utimensat, parts.fd, CLOCK, NULL, AT_SYMLINK_NOFOLLOW) == 0 &&
                  fstatat(parts.fd, CLOCK, &now, AT_SYMLINK_NOFOLLOW) == 0 &&
                  now.st_mtime - (is_cut ? &first : folder)->st_mtime >= WEIR_SECONDS_TO_MEET;
    weir_parts_close(&parts);
    return is_old;
}

/* Its new name comes of the folder itself, so a second host that tries this moves nothing. */
void weir_parts_retire(const struct weir_ledger *ledger)
{
    char path[PATH_MAX], aside[PATH_MAX];
    struct stat info;
    if (!find(ledger, path, &info) || !is_of_earlier_launch(path, &info))
        return;
    spell(ledger, weir_hash_word(ledger->kinship.token ^ info.st_ino), aside);
    rename(path, aside);
}

bool weir_parts_has(const struct weir_parts *parts, const char *name)
{
    return faccessat(parts->fd, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

bool weir_parts_mark(const struct weir_parts *parts, const char *name)
{
    return mknodat(parts->fd, name, S_IFREG | 0600, 0) == 0 || errno == EEXIST;
}

static const char *mark_of(uint64_t tag, char mark[MARK_LONGEST])
{
    sprintf(mark, WEIR_PARTS_OPEN "/%016" PRIx64, tag);
    return mark;
}

/* The last to leave removes the folder of marks, perhaps just now. */
static bool sign_in(const struct weir_parts *parts, uint64_t tag)
{
    char mark[MARK_LONGEST];
    for (int attempt = 0; attempt < 3; attempt++) {
        mkdirat(parts->fd, WEIR_PARTS_OPEN, 0700);
        if (weir_parts_mark(parts, mark_of(tag, mark)))
            return true;
    }
    return false;
}

/* The tag of an enclosing `weir run` is its token. */
static bool furnish(const struct weir_parts *parts, const struct weir_ledger *ledger)
{
    const struct weir_kinship *kinship = &ledger->kinship;
    if (!sign_in(parts, kinship->tag))
        return false;
    if (symlinkat(basename(ledger->destination), parts->fd, WEIR_PARTS_LOG) != 0)
        return errno == EEXIST;
    return weir_parts_mark(parts, CLOCK) &&
           (!kinship->is_enclosed || sign_in(parts, kinship->token)) &&
           (!ledger->force || weir_parts_mark(parts, WEIR_PARTS_FORCE));
}

bool weir_parts_enter(struct weir_parts *parts, const struct weir_ledger *ledger,
                      struct weir_error *error)
{
    /* The name may be taken between the look and the making, by a host of ours or by another user.
     */
    for (int attempt = 0; attempt < 100 && !find(ledger, parts->path, &(struct stat){0}); attempt++)
        if (mkdir(parts->path, 0700) == 0 || errno != EEXIST)
            break;
    if (weir_parts_open_path(parts, parts->path) && furnish(parts, ledger))
        return true;
    weir_fail_errno(error, "%s: %s cannot leave its part of the log there", parts->path,
                    ledger->host);
    weir_parts_close(parts);
    return false;
}

bool weir_parts_add(const struct weir_parts *parts, const struct weir_ledger *ledger,
                    enum weir_part_kind kind, weir_log_filler *fill, void *context,
                    struct weir_error *error)
{
    char path[PATH_MAX], draft[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%c-%016" PRIx64 "-%016" PRIx64 WEIR_PART_SUFFIX,
                 parts->path, kind, ledger->kinship.launch, ledger->kinship.tag) >= PATH_MAX)
        return weir_fail(error, "%.200s...: the path is too long", path);
    weir_draft_name(path, draft);
    return weir_destination_publish(path, draft, true, fill, context, error);
}

bool weir_parts_await(const struct weir_ledger *ledger)
{
    char mark[MARK_LONGEST];
    struct weir_parts parts;
    bool is_marked = weir_parts_open(&parts, ledger) &&
                     weir_parts_has(&parts, mark_of(ledger->kinship.tag, mark));
    weir_parts_close(&parts);
    return is_marked;
}

bool weir_parts_leave(const struct weir_parts *parts, const struct weir_ledger *ledger)
{
    char mark[MARK_LONGEST];
    unlinkat(parts->fd, mark_of(ledger->kinship.tag, mark), 0);
    return unlinkat(parts->fd, WEIR_PARTS_OPEN, AT_REMOVEDIR) == 0;
}

void weir_parts_find(const char *place, weir_folder_finder *found, void *context)
{
    weir_folders_search(place, WEIR_PARTS_PREFIX, WEIR_PARTS_SUFFIX, found, context);
}

void weir_parts_keep(const struct weir_ledger *ledger)
{
    static uint64_t last_hour;
    uint64_t hour = ledger->progress.nanoseconds / 3600000000000;
    struct weir_parts parts;
    if (hour != last_hour && weir_parts_open(&parts, ledger)) {
        utimensat(parts.fd, WEIR_PARTS_OPEN, NULL, AT_SYMLINK_NOFOLLOW);
        weir_parts_close(&parts);
    }
    last_hour = hour;
}

/* Lists a job's parts, joins them, and clears them away. */
#include "station/assembly.h"

#include "base/hash.h"
#include "base/terminal.h"
#include "collect/listing.h"
#include "collect/sure.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A link to DIGEST/NAME: which parts went into the log, and the name that it got. */
#define JOINED "joined"
/* There once a join has had every rank. The last to leave may find nothing new to join. */
#define WHOLE "whole"
#define DAMAGED "damaged"

struct list {
    const struct weir_parts *parts;
    WEIR_VECTOR(struct weir_job_part) found;
    uint64_t digest;
};

int weir_parts_lock(const struct weir_parts *parts)
{
    int fd = openat(parts->fd, WEIR_PARTS_LOCK, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0)
        flock(fd, LOCK_EX);
    return fd;
}

static bool take_part(void *context, const char *name)
{
    struct list *list = context;
    char *rest, *path;
    struct stat info;
    uint64_t launch = *name && name[1] == '-' ? strtoull(name + 2, &rest, 16) : 0;
    if (!strchr("rsgl", *name) || name[1] != '-' || !weir_name_ends_in(name, WEIR_PART_SUFFIX) ||
        fstatat(list->parts->fd, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    if (asprintf(&path, "%s/%s", list->parts->path, name) < 0)
        weir_sure(NULL);
    *weir_append(&list->found) = (struct weir_job_part){path, (enum weir_part_kind) * name, launch};
    list->digest += weir_hash_text(info.st_ino, name, strlen(name));
    return true;
}

/* A link here names a file beside the folder, wherever the two have been moved. */
static bool read_link(const struct weir_parts *parts, const char *link, char path[PATH_MAX],
                      uint64_t *digest)
{
    char target[PATH_MAX] = "";
    if (readlinkat(parts->fd, link, target, sizeof target - 1) <= 0)
        return false;
    *digest = strtoull(target, NULL, 16);
    return snprintf(path, PATH_MAX, "%.*s%s", (int)(basename(parts->path) - parts->path),
                    parts->path, basename(target)) < PATH_MAX;
}

bool weir_parts_destination(const struct weir_parts *parts, char path[PATH_MAX])
{
    uint64_t digest;
    return read_link(parts, JOINED, path, &digest) ||
           read_link(parts, WEIR_PARTS_LOG, path, &digest);
}

bool weir_parts_are_for(const char *path, const char *name)
{
    struct weir_parts parts = {.fd = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)};
    char log[PATH_MAX];
    uint64_t digest;
    bool is_for = (read_link(&parts, JOINED, log, &digest) && strcmp(log, name) == 0) ||
                  (read_link(&parts, WEIR_PARTS_LOG, log, &digest) && strcmp(log, name) == 0);
    weir_parts_close(&parts);
    return is_for;
}

static void note_join(const struct list *list, const char *path)
{
    char target[2 * PATH_MAX];
    sprintf(target, "%016" PRIx64 "/%s", list->digest, basename(path));
    unlinkat(list->parts->fd, JOINED, 0);
    (void)!symlinkat(target, list->parts->fd, JOINED);
}

static void excuse(const char *message)
{
    weir_put_line("weir: left out a damaged part: ", message, WEIR_TEXT_ROOM, stderr);
}

/* What was gathered over MPI is already the log. */
static bool publish(const struct list *list, bool is_closed, bool force, char path[PATH_MAX],
                    bool *is_whole, struct weir_error *error)
{
    const struct weir_job_part *first = list->found.items;
    if (is_closed && list->found.count == 1 && first->kind == WEIR_PART_GATHERED &&
        weir_destination_place(first->path, path, force))
        return *is_whole = true;
    char draft[PATH_MAX];
    struct weir_parts_to_join all = {first, list->found.count, list->parts->path, .excuse = excuse};
    weir_draft_name(path, draft);
    bool is_published = weir_destination_publish(path, draft, force, weir_parts_fill, &all, error);
    *is_whole = all.is_whole;
    /* The mark keeps the folder, since what is damaged now may be copied again or mended. */
    if (all.damaged)
        weir_parts_mark(list->parts, DAMAGED);
    else if (is_published)
        unlinkat(list->parts->fd, DAMAGED, 0);
    return is_published;
}

static bool assemble(struct list *list, bool is_closed, struct weir_assembly *assembly,
                     struct weir_error *error)
{
    const struct weir_parts *parts = list->parts;
    char path[PATH_MAX];
    uint64_t digest;
    bool was_joined = read_link(parts, JOINED, path, &digest), is_whole = false;
    if (!was_joined && !weir_parts_destination(parts, path))
        return weir_fail(error, "%s: holds no job's parts", parts->path);
    bool is_new = !was_joined || weir_parts_has(parts, DAMAGED) || digest != list->digest ||
                  access(path, F_OK) != 0;
    if (assembly->output)
        snprintf(path, sizeof path, "%s", assembly->output);
    if (list->found.count && (is_new || assembly->output)) {
        bool force = assembly->output ? assembly->force
                                      : was_joined || weir_parts_has(parts, WEIR_PARTS_FORCE);
        if (!publish(list, is_closed, force, path, &is_whole, error))
            return false;
        memcpy(assembly->path, path, sizeof path);
        if (!assembly->output)
            note_join(list, path);
        if (!assembly->output && is_whole && !is_closed)
            weir_parts_mark(parts, WHOLE);
    } else {
        is_whole = weir_parts_has(parts, WHOLE);
    }
    if (is_closed && !weir_parts_has(parts, DAMAGED) &&
        (is_whole || assembly->is_final || !list->found.count))
        weir_folder_erase(parts->fd, parts->path);
    return true;
}

/* Whether all have left is settled before the listing, so that no part is cleared away unread. */
bool weir_parts_assemble(const struct weir_parts *parts, struct weir_assembly *assembly,
                         struct weir_error *error)
{
    struct list list = {parts, .digest = 0};
    *assembly->path = '\0';
    if (!weir_parts_has(parts, WEIR_PARTS_LOG))
        return true;
    unlinkat(parts->fd, WEIR_PARTS_OPEN, AT_REMOVEDIR);
    bool is_closed = !weir_parts_has(parts, WEIR_PARTS_OPEN);
    bool is_done = weir_list(parts->fd, ".", take_part, &list)
                       ? assemble(&list, is_closed, assembly, error)
                       : weir_fail_errno(error, "%s", parts->path);
    weir_each (part, &list.found)
        free((char *)part->path);
    free(list.found.items);
    return is_done;
}

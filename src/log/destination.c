/* Names logs and publishes them. */
#include "log/destination.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DRAFT_PREFIX ".weir-draft-"

enum { ROOM_FOR_ENDINGS = 32 };

uint64_t weir_random_tag(void)
{
    uint64_t tag = (uint64_t)getpid();
    (void)!getrandom(&tag, sizeof tag, GRND_NONBLOCK);
    return tag;
}

static unsigned random_tag(void)
{
    return (unsigned)weir_random_tag();
}

void weir_destination_stem(const char *word, char stem[WEIR_LONGEST_STEM + 1])
{
    int length = 0;
    for (; word[length] && length < WEIR_LONGEST_STEM; length++) {
        bool plain =
            isalnum((unsigned char)word[length]) || (length && strchr("-.+", word[length]));
        stem[length] = (char)(plain ? word[length] : '_');
    }
    stem[length] = '\0';
}

static void make_unique_name(const char *stem, char name[NAME_MAX])
{
    weir_destination_stem(stem, name);
    size_t length = strlen(name);
    time_t now = time(NULL);
    length += strftime(name + length, ROOM_FOR_ENDINGS, "-%Y%m%d-%H%M%S", localtime(&now));
    sprintf(name + length, "-%08x.darshan", random_tag());
}

static int folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

void weir_draft_name(const char *path, char draft[PATH_MAX])
{
    snprintf(draft, PATH_MAX, "%.*s" DRAFT_PREFIX "%08x", folder_length(path), path, random_tag());
}

void weir_draft_discard(const char *draft)
{
    if (strncmp(basename(draft), DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0)
        unlink(draft);
}

/* A kill leaves nothing of a file that has no name yet, but NFS and Lustre cannot make one. */
static int open_draft(const char *draft, bool *named)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length(draft), draft);
    int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    *named = fd < 0;
    return *named ? open(draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600) : fd;
}

static bool give_name(int fd, const char *draft)
{
    char handle[sizeof "/proc/self/fd/-2147483648"];
    sprintf(handle, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, handle, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0;
}

static bool check(const char *path, const char *shown, bool force, struct weir_error *error)
{
    struct stat info;
    bool exists = lstat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode))
        return weir_fail(error, "%s: exists and is not a plain file", shown);
    if (exists && !force)
        return weir_fail(error, "%s: exists; give --force to replace it", shown);
    char draft[PATH_MAX];
    bool possible = exists || errno == ENOENT, named;
    weir_draft_name(path, draft);
    int fd = possible ? open_draft(draft, &named) : -1;
    if (fd < 0)
        return weir_fail_errno(error, "%s: cannot write a log there", shown);
    close(fd);
    if (named)
        unlink(draft);
    return true;
}

bool weir_destination_choose(const char *wanted, const char *stem, bool force, char path[PATH_MAX],
                             struct weir_error *error)
{
    char base[PATH_MAX] = "", name[NAME_MAX] = "";
    struct stat info;
    if (strcmp(wanted, "-") == 0)
        return weir_fail(error, "a log cannot go to standard output; name a file or a folder");
    wanted = *wanted ? wanted : ".";
    if (*wanted != '/' && !getcwd(base, sizeof base))
        return weir_fail_errno(error, "%s: cannot find the current folder", wanted);
    if (stat(wanted, &info) == 0 && S_ISDIR(info.st_mode))
        make_unique_name(stem, name);
    const char *middle = strcmp(wanted, ".") == 0 ? "" : wanted;
    bool joined = *middle && middle[strlen(middle) - 1] != '/';
    if (snprintf(path, PATH_MAX, "%s%s%s%s%s", base, *base && base[1] ? "/" : "", middle,
                 *name && joined ? "/" : "", name) >= PATH_MAX - ROOM_FOR_ENDINGS)
        return weir_fail(error, "%.200s...: the path is too long", wanted);
    return check(path, wanted, force, error);
}

/* NFS and Lustre cannot rename without replacing. */
static bool rename_if_absent(const char *draft, const char *path)
{
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return true;
    return errno != EEXIST && link(draft, path) == 0 && unlink(draft) == 0;
}

bool weir_destination_place(const char *draft, char path[PATH_MAX], bool force)
{
    if (force ? rename(draft, path) == 0 : rename_if_absent(draft, path))
        return true;
    size_t length = strlen(path);
    if (errno != EEXIST || length >= PATH_MAX - ROOM_FOR_ENDINGS)
        return false;
    char *ending = strrchr(path, '.');
    ending = ending && strcmp(ending, ".darshan") == 0 ? ending : path + length;
    sprintf(ending, "-%08x.darshan", random_tag());
    return rename_if_absent(draft, path);
}

bool weir_destination_publish(char path[PATH_MAX], const char *draft, bool force,
                              weir_log_filler *fill, void *context, struct weir_error *error)
{
    bool named;
    errno = EINVAL;
    int fd = *path == '/' ? open_draft(draft, &named) : -1;
    if (fd < 0)
        return weir_fail_errno(error, "%s: cannot write a log there", path);
    struct weir_error cause;
    bool filled = fill(context, fd, &cause);
    bool ready = filled && (named || give_name(fd, draft));
    if (close(fd) == 0 && ready && weir_destination_place(draft, path, force))
        return true;
    if (filled)
        weir_fail_errno(error, "%s: cannot write the log", path);
    else
        weir_fail(error, "%s: %s", path, cause.message);
    unlink(draft);
    return false;
}

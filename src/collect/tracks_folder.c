/* Chooses the disk for a trace. */
#include "collect/tracks_folder.h"

#include "model/track.h"

#include <libgen.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define PREFIX "/weir-trace-"

static bool is_disk(const char *place)
{
    struct statfs disk;
    return statfs(place, &disk) == 0 && disk.f_type != TMPFS_MAGIC && disk.f_type != RAMFS_MAGIC;
}

static bool make_in(const struct weir_folder *folder, const char *place)
{
    char path[PATH_MAX + sizeof PREFIX "XXXXXX"];
    if (!realpath(place, path))
        return false;
    memcpy(path + strlen(path), PREFIX "XXXXXX", sizeof PREFIX "XXXXXX");
    if (!mkdtemp(path))
        return false;
    if (chmod(path, 0700) == 0 && symlinkat(path, folder->fd, WEIR_TRACKS_LINK) == 0)
        return true;
    rmdir(path);
    return false;
}

bool weir_tracks_folder_create(const struct weir_folder *folder, const char *chosen,
                               struct weir_error *error)
{
    char log[PATH_MAX];
    const char *beside_log = dirname(memcpy(log, folder->ledger.destination, sizeof log));
    const char *places[] = {secure_getenv("TMPDIR"), "/tmp", "/var/tmp"};
    if (*chosen && make_in(folder, chosen))
        return true;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (places[i] && is_disk(places[i]) && make_in(folder, places[i]))
            return true;
    return make_in(folder, beside_log) ||
           weir_fail_errno(error, "%s: cannot hold the trace, which will stop early", beside_log);
}

/* It is deleted with the job's folder, so the link must lead to nothing else. */
bool weir_tracks_folder_find(const struct weir_folder *folder, char path[PATH_MAX])
{
    ssize_t length = readlinkat(folder->fd, WEIR_TRACKS_LINK, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    const char *leaf = strrchr(path, '/');
    struct stat info;
    return leaf && strncmp(leaf, PREFIX, strlen(PREFIX)) == 0 && lstat(path, &info) == 0 &&
           S_ISDIR(info.st_mode) && info.st_uid == geteuid();
}

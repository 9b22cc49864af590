/* Makes, opens, lists and removes job folders. */
#include "collect/ledger.h"

#include "calls.h"
#include "collect/listing.h"
#include "collect/tracks_folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define ENDS_NAME "ends"

enum { OPEN_FLAGS = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, LEAST_ROOM = 1 << 20 };

void weir_spool_places(const char *places[WEIR_SPOOL_PLACES])
{
    places[0] = "/dev/shm";
    places[1] = secure_getenv("TMPDIR");
    places[2] = "/tmp";
}

void weir_folders_search(const char *place, const char *prefix, const char *suffix,
                         weir_folder_finder *found, void *context)
{
    DIR *listing = place ? opendir(place) : NULL;
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[PATH_MAX];
        struct stat info;
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 &&
            weir_name_ends_in(entry->d_name, suffix) &&
            snprintf(path, sizeof path, "%s%s%s", place, weir_name_ends_in(place, "/") ? "" : "/",
                     entry->d_name) < PATH_MAX &&
            lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
            found(context, path, info.st_uid);
    }
    closedir(listing);
}

void weir_folders_find(const char *setting, weir_folder_finder *found, void *context)
{
    const char *places[WEIR_SPOOL_PLACES] = {setting};
    if (!*setting)
        weir_spool_places(places);
    for (int i = 0; i < WEIR_SPOOL_PLACES; i++)
        weir_folders_search(places[i], WEIR_FOLDER_PREFIX, "", found, context);
}

static bool enter(struct weir_folder *folder)
{
    return (folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | OPEN_FLAGS)) >= 0;
}

static bool lock(struct weir_folder *folder)
{
    return enter(folder) && (flock(folder->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK);
}

static bool save(const struct weir_folder *folder, int flags, size_t size)
{
    int fd = openat(folder->fd, WEIR_LEDGER_NAME, O_WRONLY | OPEN_FLAGS | flags, 0600);
    if (fd < 0)
        return false;
    errno = ENOSPC; /* the cause of a short write */
    bool saved = write(fd, &folder->ledger, size) == (ssize_t)size;
    close(fd);
    return saved;
}

static bool has_room(const char *place)
{
    struct statvfs disk;
    if (statvfs(place, &disk) != 0)
        return false;
    errno = ENOSPC;
    if (disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_ROOM)
        return false;
    struct rlimit limit;
    errno = EFBIG;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= WEIR_SPOOL_GRAIN;
}

static bool make_directory(struct weir_folder *folder, const char *place)
{
    static const char pattern[] = "/" WEIR_FOLDER_PREFIX "XXXXXX";
    if (!realpath(place, folder->path) || !has_room(place))
        return false;
    errno = ENAMETOOLONG;
    size_t length = strlen(folder->path);
    if (length + sizeof pattern > WEIR_SPOOL_FOLDER_LONGEST)
        return false;
    memcpy(folder->path + length, pattern, sizeof pattern);
    return mkdtemp(folder->path);
}

bool weir_folder_create(struct weir_folder *folder, const char *place, struct weir_error *error)
{
    mode_t mask = umask(0077);
    folder->ledger.layout = WEIR_LAYOUT_ID;
    bool made = make_directory(folder, place);
    bool filled = made && lock(folder) && save(folder, O_CREAT | O_EXCL, sizeof folder->ledger);
    umask(mask);
    if (!filled)
        weir_fail_errno(error, "%s: cannot hold a spool", place);
    if (made && !filled) {
        weir_folder_remove(folder);
        weir_folder_close(folder);
    }
    return filled;
}

static bool stop(void *context, const char *name, int fd, bool live)
{
    (void)context, (void)name, (void)fd, (void)live;
    return false;
}

static bool has_spools(const struct weir_folder *folder)
{
    return !weir_folder_visit(folder, stop, NULL);
}

static bool load(struct weir_folder *folder, struct weir_error *error)
{
    struct weir_ledger *ledger = &folder->ledger;
    int fd = openat(folder->fd, WEIR_LEDGER_NAME, O_RDONLY | OPEN_FLAGS);
    if (fd < 0)
        return weir_fail_errno(error, "%s: holds no job's ledger", folder->path);
    ssize_t size = read(fd, ledger, sizeof *ledger);
    close(fd);
    ledger->host[sizeof ledger->host - 1] = '\0';
    ledger->destination[sizeof ledger->destination - 1] = '\0';
    ledger->command[sizeof ledger->command - 1] = '\0';
    ledger->progress.draft[sizeof ledger->progress.draft - 1] = '\0';
    /* The command starts only once the ledger is whole. */
    if (size >= 0 && size < (ssize_t)sizeof *ledger && !has_spools(folder) &&
        (size == 0 || ledger->progress.pid == 0)) {
        weir_fail(error, "%s: its job never started", folder->path);
        errno = ENOENT;
        return false;
    }
    errno = EINVAL;
    if (size != sizeof *ledger || ledger->layout != WEIR_LAYOUT_ID ||
        ledger->ticks_per_second < WEIR_SLOWEST_CLOCK)
        return weir_fail(error, "%s: damaged, or left by another build of Weir", folder->path);
    return true;
}

bool weir_folder_open(struct weir_folder *folder, const char *path, struct weir_error *error)
{
    folder->fd = -1;
    if (!realpath(path, folder->path) || !lock(folder))
        return errno == EWOULDBLOCK ? weir_fail(error, "%s: the job is still running", path)
                                    : weir_fail_errno(error, "%s", path);
    return load(folder, error);
}

bool weir_folder_peek(struct weir_folder *folder, struct weir_error *error)
{
    return enter(folder) ? load(folder, error) : weir_fail_errno(error, "%s", folder->path);
}

void weir_folder_save(const struct weir_folder *folder)
{
    save(folder, 0, sizeof folder->ledger);
}

void weir_folder_note_end(const char *path, const struct weir_command_end *end)
{
    char name[PATH_MAX + sizeof "/" ENDS_NAME];
    sprintf(name, "%s/" ENDS_NAME, path);
    int fd = open(name, O_WRONLY | O_APPEND | O_CREAT | OPEN_FLAGS, 0600);
    if (fd < 0)
        return;
    fchmod(fd, 0600);
    (void)!write(fd, end, sizeof *end);
    close(fd);
}

void weir_folder_read_ends(const struct weir_folder *folder,
                           void (*take)(void *context, const struct weir_command_end *end),
                           void *context)
{
    int fd = openat(folder->fd, ENDS_NAME, O_RDONLY | OPEN_FLAGS);
    if (fd < 0)
        return;
    for (struct weir_command_end end; read(fd, &end, sizeof end) == sizeof end;) {
        end.program[sizeof end.program - 1] = '\0';
        take(context, &end);
    }
    close(fd);
}

void weir_folder_save_progress(const struct weir_folder *folder)
{
    save(folder, 0, sizeof folder->ledger.progress);
}

bool weir_folder_has_ledger(const struct weir_folder *folder)
{
    return faccessat(folder->fd, WEIR_LEDGER_NAME, F_OK, 0) == 0;
}

/* The ledger goes first, so that what a kill leaves behind cannot pass for a whole job. */
void weir_folder_remove(const struct weir_folder *folder)
{
    unlinkat(folder->fd, WEIR_LEDGER_NAME, 0);
    char tracks[PATH_MAX];
    int fd = weir_tracks_folder_find(folder, tracks) ? open(tracks, O_DIRECTORY | OPEN_FLAGS) : -1;
    if (fd >= 0) {
        weir_folder_erase(fd, tracks);
        close(fd);
    }
    weir_folder_erase(folder->fd, folder->path);
}

void weir_folder_close(struct weir_folder *folder)
{
    if (folder->fd >= 0)
        close(folder->fd);
    folder->fd = -1;
}

bool weir_spool_is_live(int fd)
{
    struct flock test = {.l_type = F_WRLCK};
    return fcntl(fd, F_OFD_GETLK, &test) == 0 && test.l_type != F_UNLCK;
}

struct visit {
    const struct weir_folder *folder;
    weir_spool_visitor *visit;
    void *context;
    int cause;
};

static bool visit_spool(void *context, const char *name)
{
    struct visit *visit = context;
    if (!isdigit((unsigned char)*name))
        return true;
    int fd = openat(visit->folder->fd, name, O_RDONLY | OPEN_FLAGS);
    if (fd < 0)
        return (visit->cause = errno);
    bool is_going = visit->visit(visit->context, name, fd, weir_spool_is_live(fd));
    close(fd);
    return is_going;
}

bool weir_folder_visit(const struct weir_folder *folder, weir_spool_visitor *visit, void *context)
{
    struct visit state = {folder, visit, context, 0};
    bool is_done = weir_list(folder->fd, ".", visit_spool, &state);
    errno = state.cause ? state.cause : errno;
    return is_done && !state.cause;
}

static bool has_exited(int fd)
{
    struct {
        _Alignas(WEIR_BLOCK_ALIGNMENT) struct weir_chunk chunk;
        _Alignas(WEIR_BLOCK_ALIGNMENT) struct weir_image image;
    } start;
    return pread(fd, &start, sizeof start, 0) == sizeof start && start.image.ending == WEIR_EXITED;
}

static bool has_ended(void *is_station, const char *name, int fd, bool live)
{
    (void)name;
    return !live || (*(bool *)is_station && has_exited(fd));
}

bool weir_folder_is_quiet(const struct weir_folder *folder)
{
    return weir_folder_visit(folder, has_ended,
                             &(bool){folder->ledger.kinship.tenure != WEIR_OF_RUN});
}

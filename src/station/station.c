/* A host's ranks of one launch share a station. That only saves work: parts of two are joined like
 * those of two hosts. So nothing depends on a name or a lock that another user could hold. */
#include "station/station.h"

#include "base/hash.h"
#include "model/desk.h"
#include "station/keeper.h"
#include "station/launch_name.h"
#include "station/roll.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_ATTEMPTS = 2000, LOCK_STEP_MICROSECONDS = 500 };

void weir_station_identify(struct weir_post *post, const struct weir_standing *standing)
{
    struct weir_kinship *kinship = &post->folder.ledger.kinship;
    const char *output = post->settings.output.text;
    kinship->tag = weir_random_tag();
    kinship->launch = weir_launch_name(standing);
    kinship->tenure = kinship->launch ? WEIR_OF_LAUNCH : WEIR_OF_KEEPER;
    kinship->token =
        kinship->launch ? weir_hash_text(kinship->launch, output, strlen(output)) : kinship->tag;
}

struct search {
    struct weir_post *post;
    pid_t pid;
    bool is_found;
};

static bool is_beside(const char *log, const char *other)
{
    return basename(log) - log == basename(other) - other &&
           strncmp(log, other, (size_t)(basename(log) - log)) == 0;
}

static void try_folder(void *context, const char *path, uid_t owner)
{
    struct search *search = context;
    static struct weir_folder folder;
    const struct weir_ledger *wanted = &search->post->folder.ledger, *ledger = &folder.ledger;
    struct weir_error error;
    if (search->is_found || owner != geteuid() || strlen(path) >= WEIR_SPOOL_FOLDER_LONGEST ||
        !realpath(path, folder.path))
        return;
    search->is_found =
        weir_folder_peek(&folder, &error) && ledger->kinship.token == wanted->kinship.token &&
        ledger->kinship.launch == wanted->kinship.launch &&
        strcmp(ledger->host, wanted->host) == 0 &&
        is_beside(ledger->destination, wanted->destination) && weir_desk_is_staffed(folder.path) &&
        weir_desk_sign_in(folder.path, WEIR_PRESENT, search->pid);
    weir_folder_close(&folder);
    if (search->is_found)
        search->post->folder = folder;
}

static int lock_place(const struct weir_settings *settings)
{
    const char *places[WEIR_SPOOL_PLACES];
    weir_spool_places(places);
    int fd = open(*settings->spool.text ? settings->spool.text : places[0], O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    for (int i = 0; i < LOCK_ATTEMPTS; i++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            return fd;
        usleep(LOCK_STEP_MICROSECONDS);
    }
    close(fd);
    return -1;
}

/* A trace is too large to pass through memory, and goes straight to its part. */
static bool enter_parts(struct weir_post *post, const struct weir_standing *standing,
                        struct weir_error *error)
{
    const struct weir_ledger *ledger = &post->folder.ledger;
    struct weir_parts parts;
    if (!ledger->kinship.is_enclosed)
        weir_parts_retire(ledger);
    if (!weir_parts_enter(&parts, ledger, error))
        return false;
    if (ledger->kinship.launch && standing->reach != WEIR_ONE_HOST &&
        !weir_settings_ask_trace(&post->settings) && weir_roll_enter(&parts, &ledger->kinship))
        mkdirat(post->folder.fd, WEIR_UNFINALISED, 0700);
    weir_parts_close(&parts);
    return true;
}

static bool found(struct weir_post *post, const struct weir_standing *standing, pid_t pid,
                  struct weir_error *warning)
{
    struct weir_folder *folder = &post->folder;
    struct weir_kinship *kinship = &folder->ledger.kinship;
    kinship->has_entered |=
        kinship->is_enclosed || (kinship->launch && standing->reach != WEIR_ONE_HOST);
    if (!weir_post_open(post, warning))
        return false;
    bool is_founded = mkdirat(folder->fd, WEIR_PRESENT, 0700) == 0 &&
                      weir_desk_sign_in(folder->path, WEIR_PRESENT, pid) &&
                      (!kinship->has_entered || enter_parts(post, standing, warning)) &&
                      weir_keeper_start(post, warning);
    if (!is_founded)
        weir_folder_remove(folder);
    weir_folder_close(folder);
    return is_founded;
}

bool weir_station_join(struct weir_post *post, const struct weir_standing *standing, pid_t pid,
                       struct weir_error *warning)
{
    struct weir_kinship *kinship = &post->folder.ledger.kinship;
    struct search search = {post, pid, false};
    int lock = kinship->launch ? lock_place(&post->settings) : -1;
    /* Without the lock this host may get several stations, which must meet as hosts do. */
    kinship->has_entered = kinship->launch && lock < 0;
    *warning->message = '\0';
    post->allowance = weir_allowance_fit(&post->settings);
    if (kinship->launch)
        weir_folders_find(post->settings.spool.text, try_folder, &search);
    mode_t mask = umask(0077);
    bool has_joined = search.is_found || found(post, standing, pid, warning);
    umask(mask);
    if (lock >= 0) {
        flock(lock, LOCK_UN);
        close(lock);
    }
    return has_joined;
}

/* Darshan's name is USER_PROGRAM_idJOB-PID_MONTH-DAY-SECOND-RANDOM_WRITETIME.darshan, and its
 * folder ROOT/YEAR/MONTH/DAY. */
#include "station/log_name.h"

#include "log/destination.h"
#include "station/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool weir_log_is_wanted(const struct weir_settings *settings)
{
    return *settings->output.text || *settings->log_dir.text;
}

/* A folder that is missing is made with the mode of the one that holds it. One that another user
 * made is not entered, since that user could take the logs or put a link in its place. */
static bool descend(char folder[PATH_MAX], int number, uid_t keeper_of_tree)
{
    struct stat above = {0}, info;
    size_t length = strlen(folder);
    stat(folder, &above);
    snprintf(folder + length, PATH_MAX - length, "/%d", number);
    mode_t mask = umask(0);
    mkdir(folder, above.st_mode & (S_ISVTX | ACCESSPERMS));
    umask(mask);
    if (lstat(folder, &info) == 0 && (S_ISDIR(info.st_mode) || S_ISLNK(info.st_mode)) &&
        (info.st_uid == geteuid() || info.st_uid == 0 || info.st_uid == keeper_of_tree))
        return true;
    folder[length] = '\0';
    return false;
}

/* Or else the deepest folder on the way there that can be trusted. */
static const char *find_day(const char *root, time_t time, char folder[PATH_MAX])
{
    const struct tm *day = localtime(&time);
    const int levels[] = {day->tm_year + 1900, day->tm_mon + 1, day->tm_mday};
    struct stat info = {0};
    stat(root, &info);
    snprintf(folder, PATH_MAX, "%s", root);
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (!descend(folder, levels[i], info.st_uid))
            break;
    return folder;
}

static bool name_in(struct weir_post *post, const char *folder, time_t time, const char *program,
                    pid_t pid, struct weir_error *error)
{
    struct weir_ledger *ledger = &post->folder.ledger;
    char user[WEIR_LONGEST_STEM + 1], stem[WEIR_LONGEST_STEM + 1], path[2 * PATH_MAX];
    const char *login = getenv("LOGNAME");
    if (login && *login)
        weir_destination_stem(login, user);
    else
        sprintf(user, "%u", geteuid());
    weir_destination_stem(program, stem);
    const struct tm *day = localtime(&time);
    snprintf(path, sizeof path, "%s/%s_%s_id%" PRId64 "-%d_%d-%d-%d-%" PRIu64 "_1.darshan", folder,
             user, stem, ledger->job_id, pid, day->tm_mon + 1, day->tm_mday,
             day->tm_hour * 3600 + day->tm_min * 60 + day->tm_sec, ledger->kinship.tag);
    return weir_destination_choose(path, "", false, ledger->destination, error);
}

/* Hosts that start either side of midnight must meet in one folder. */
static bool name_by_date(struct weir_post *post, const char *program, pid_t pid,
                         struct weir_error *error)
{
    char folder[PATH_MAX];
    const char *root = post->settings.log_dir.text;
    time_t now = time(NULL), before = now - WEIR_SECONDS_TO_MEET;
    int today = localtime(&now)->tm_yday;
    return (localtime(&before)->tm_yday != today &&
            name_in(post, find_day(root, before, folder), before, program, pid, error) &&
            weir_parts_exist(&post->folder.ledger)) ||
           name_in(post, find_day(root, now, folder), now, program, pid, error);
}

bool weir_log_name(struct weir_post *post, const char *program, pid_t pid, struct weir_error *error)
{
    struct stat info;
    const char *output = post->settings.output.text;
    if (!*output)
        return name_by_date(post, program, pid, error);
    if (stat(output, &info) == 0 && S_ISDIR(info.st_mode))
        return name_in(post, output, time(NULL), program, pid, error);
    /* Whether it may be replaced is settled at the end. If not, the log goes beside it. */
    return weir_destination_choose(output, "", true, post->folder.ledger.destination, error);
}

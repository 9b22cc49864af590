/* Looks after a job's folder on this host while its processes run. Both `weir run` and the keeper
 * of a station do this. */
#pragma once

#include "collect/ledger.h"
#include "launch/allowance.h"

/* In milliseconds. The pulse bounds the error in the duration of a job that is killed outright. */
enum { WEIR_PULSE = 250, WEIR_BUSY_PULSE = 50, WEIR_LINGER_STEP = 5 };

struct weir_post {
    struct weir_settings settings;
    struct weir_allowance allowance;
    struct weir_folder folder;
};

/* Puts the command and its user and id in the ledger. `pid` stands in for a scheduler's id. */
void weir_post_describe(struct weir_post *post, char *const *words, pid_t pid);

/* Starts the clock and makes the folder. `warning` is left empty unless the user should know of
 * something, even on success. */
bool weir_post_open(struct weir_post *post, struct weir_error *warning);

/* Notes that the job is still running. */
void weir_post_note_time(struct weir_post *post);

/* Keeps the spools within bounds, and returns how long they may be left alone. */
long weir_post_tend(const struct weir_post *post);

/* Waits a little for processes that outlive the command. `pause` is false to give up. */
void weir_post_linger(const struct weir_post *post, bool (*pause)(long milliseconds));

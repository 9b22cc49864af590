/* Runs the command as if `weir run` were not between it and its caller. */
#pragma once

#include "base/error.h"
#include "model/spool.h"

#include <signal.h>
#include <sys/types.h>

struct weir_child {
    pid_t pid;
    int wait_status;
    struct weir_usage usage;
    struct weir_kernel_io kernel;
    sigset_t caught;
    pid_t witness;
    int witness_socket;
};

/* Makes a write to a closed pipe or past the limit on file size fail, where it would have killed
 * this process. A program that is started later is not affected. */
void weir_survive_failed_writes(void);

/* A closed standard stream must not come to mean one of our files. A command gets it closed. */
void weir_plug_standard_streams(void);

/* Closes every other descriptor, and plugs the standard streams among them. */
void weir_close_all_but(const int *kept, size_t count);

/* When a process began, in the kernel's terms; 0 if it has ended. */
uint64_t weir_birth_of(pid_t pid);
pid_t weir_parent_of(pid_t pid);

/* Starts the command. From then on this process takes signals only through weir_child_wait. On
 * failure errno is the cause. */
bool weir_child_start(struct weir_child *child, char **words, struct weir_error *error);

/* Passes signals on for at most this long. Returns true once the command has ended. */
bool weir_child_wait(struct weir_child *child, long milliseconds);

/* Sleeps once the command has ended. Returns false at once if this process is asked to stop. */
bool weir_child_pause(long milliseconds);

/* Returns the command's exit status, or dies by the signal that it died by. */
int weir_child_imitate(const struct weir_child *child);

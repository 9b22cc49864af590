/* The making and ending of processes. */
#pragma once

#include "runtime/call.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

/* fork, clone, posix_spawn, system and popen. */
struct weir_birth {
    struct weir_call call;
    int flags;  /* of clone */
    pid_t *pid; /* where posix_spawn puts the child's id */
    pid_t own_pid;
    const char *program;
    char *const *environment;
};

struct weir_exec {
    struct weir_call call;
    const char *program;
    char *const *words, *const *environment;
    struct weir_launch *launch;
};

struct weir_exit {
    struct weir_call call;
    int status;
};

struct weir_wait {
    struct weir_call call;
    pid_t pid;
    int options;
    int *status;
    struct rusage *usage;
    const siginfo_t *info; /* of waitid */
    int own_status;
    struct rusage own_usage;
};

struct weir_control {
    struct weir_call call;
    int option;
    unsigned long value;
};

void weir_life_controlled(struct weir_control *event, intptr_t result);

bool weir_birth_begin(struct weir_birth *event);
void weir_life_forked(struct weir_birth *event, intptr_t result);
void weir_life_spawned(struct weir_birth *event, intptr_t result);
void weir_life_commanded(struct weir_birth *event, intptr_t result);

bool weir_exec_begin(struct weir_exec *event);
void weir_life_exec_failed(struct weir_exec *event, intptr_t result);

void weir_exit_begin(const struct weir_exit *event);

/* Notes what the kernel has counted for the process so far. */
void weir_life_note_usage(void);

bool weir_wait_begin(struct weir_wait *event);
void weir_life_waited(struct weir_wait *event, intptr_t result);
void weir_life_waited_id(struct weir_wait *event, intptr_t result);

/* Notes a new process, or a new program in one. `program` is NULL for a plain fork. */
struct weir_launch *weir_life_note_launch(pid_t pid, uint64_t time, const char *program,
                                          char *const *environment);

#pragma GCC visibility pop

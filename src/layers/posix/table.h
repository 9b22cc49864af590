/* Calls that change what descriptors lead to, or that are of interest only with some arguments. */
#pragma once

#include "layers/posix/named.h"

#include <ftw.h>
#include <limits.h>

#pragma GCC visibility push(hidden)

struct weir_close {
    struct weir_call call;
    int fd;
    DIR *listing; /* stands for `fd` */
    struct weir_name *name;
};

/* Descriptors closed or replaced where we cannot see it. */
struct weir_discard {
    struct weir_call call;
    unsigned first, last;
    int flags; /* of close_range */
};

/* dup and fcntl. */
struct weir_control {
    struct weir_call call;
    int fd, command;
    long argument;
};

/* New pipes and sockets: the result, or the two in `ends`. */
struct weir_channel {
    struct weir_call call;
    const int *ends;
};

struct weir_mapping {
    struct weir_call call;
    size_t length;
    int64_t offset;
    int flags, fd;
};

/* A walk of a tree that may change directory inside libc. */
struct weir_roam {
    struct weir_call call;
    int flags;
};

bool weir_close_begin(struct weir_close *event);
void weir_posix_close(struct weir_close *event, intptr_t result);

void weir_discard_begin(const struct weir_discard *event);

bool weir_control_begin(struct weir_control *event);
void weir_posix_control(struct weir_control *event, intptr_t result);

void weir_posix_channel(struct weir_channel *event, intptr_t result);

bool weir_mapping_begin(struct weir_mapping *event);
void weir_posix_mapping(struct weir_mapping *event, intptr_t result);

bool weir_roam_begin(struct weir_roam *event);
void weir_posix_roam(struct weir_roam *event, intptr_t result);

#pragma GCC visibility pop

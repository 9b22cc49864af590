/* One thread's regions, found by their parent and name. */
#pragma once

#include "timers/recorder.h"

#include <stddef.h>

/* Recursion makes a new path, so a node runs at most once at a time. */
struct weir_node {
    struct weir_node *parent, *next_in_bucket;
    const char *name; /* the end of `path` */
    size_t name_length;
    int depth; /* 1 for an outermost region */
    bool is_running;
    int64_t calls;
    struct weir_reading start, last, total;
    struct weir_region_place place;
    char path[];
};

enum { WEIR_TREE_BUCKETS = 512 };

/* Start from zeros. */
struct weir_tree {
    size_t count;
    struct weir_node *buckets[WEIR_TREE_BUCKETS];
};

bool weir_node_is_named(const struct weir_node *node, const char *name, size_t length);

/* `parent` is NULL for an outermost region. Adding gives NULL if there is no more room. */
struct weir_node *weir_tree_find(const struct weir_tree *tree, const struct weir_node *parent,
                                 const char *name, size_t length);
struct weir_node *weir_tree_add(struct weir_tree *tree, struct weir_node *parent, const char *name,
                                size_t length);
void weir_tree_free(struct weir_tree *tree);

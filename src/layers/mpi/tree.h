/* A tree of the ranks that speak for stations, on a communicator of their own. */
#pragma once

#include "layers/mpi/abi.h"

#pragma GCC visibility push(hidden)

/* Three levels hold 32,768 hosts, and those beneath the root add a thirtieth to its time. */
enum { WEIR_TREE_WIDTH = 32 };

struct weir_tree {
    const int32_t *members; /* world ranks, in order */
    int count;
    int parent, first_branch, branches; /* places among the members; the root's parent is -1 */
    weir_handle comm;
};

/* Either every member gets true and the communicator, or none does. */
bool weir_tree_open(struct weir_tree *tree, int32_t rank);

/* Both block. */
bool weir_tree_send(const struct weir_tree *tree, int to, const void *bytes, size_t size);
bool weir_tree_receive(const struct weir_tree *tree, int from, void *bytes, size_t size);

/* Sleeps for a moment, which grows, while MPI makes progress. Start from zeros. False once
 * `seconds` have passed. */
struct weir_patience {
    uint64_t since;
};
bool weir_tree_bide(struct weir_patience *patience, int seconds);

#pragma GCC visibility pop

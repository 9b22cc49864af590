/* Making a communicator blocks for ever if a member stays away, so the members first agree in steps
 * that can time out: a call goes down the tree, answers come up, and a verdict goes down. These
 * travel on MPI_COMM_WORLD, which members have finished with. They are empty, so a receive that the
 * program left pending can swallow one to no effect; and a member that heard the call has none. */
#include "layers/mpi/tree.h"

#include "base/syscall.h"

enum { CALL = 32760, YES, NO, DATA };

/* The root has its verdict after two waits for a signal at most. */
enum { SIGNAL_SECONDS = 5, VERDICT_SECONDS = 60 };

static weir_handle world(void)
{
    return weir_mpi.constants[WEIR_MPI_COMM_WORLD];
}

static bool has_come(int32_t rank, int tag)
{
    int flag = 0;
    struct weir_mpi_status status;
    return weir_mpi_ask(Iprobe, rank, tag, world(), &flag, &status) && flag &&
           weir_mpi_ask(Recv, &flag, 0, weir_mpi.constants[WEIR_MPI_BYTE], rank, tag, world(),
                        &status);
}

bool weir_tree_bide(struct weir_patience *patience, int seconds)
{
    enum { LONGEST_SLEEP = 10000000, NANOSECONDS = 1000000000 };
    uint64_t now = weir_clock_nanoseconds();
    patience->since = patience->since ? patience->since : now;
    uint64_t waited = now - patience->since, sleep = waited / 16 + 1;
    has_come(weir_process.image->rank, DATA);
    weir_syscall(
        SYS_nanosleep,
        &(struct timespec){.tv_nsec = sleep < LONGEST_SLEEP ? (long)sleep : LONGEST_SLEEP});
    return waited < (uint64_t)seconds * NANOSECONDS;
}

static void tell(const struct weir_tree *tree, int member, int tag)
{
    static char nothing;
    weir_handle request = 0;
    if (weir_mpi_ask(Isend, &nothing, 0, weir_mpi.constants[WEIR_MPI_BYTE], tree->members[member],
                     tag, world(), &request))
        (void)weir_mpi_ask(Request_free, &request);
}

static void tell_branches(const struct weir_tree *tree, int tag)
{
    for (int i = 0; i < tree->branches; i++)
        tell(tree, tree->first_branch + i, tag);
}

static bool hear(const struct weir_tree *tree, int member, int tag, struct weir_patience *patience,
                 int seconds)
{
    while (!has_come(tree->members[member], tag))
        if (has_come(tree->members[member], NO) || !weir_tree_bide(patience, seconds))
            return false;
    return true;
}

static bool agree(const struct weir_tree *tree)
{
    bool is_root = tree->parent < 0;
    bool is_called =
        is_root || hear(tree, tree->parent, CALL, &(struct weir_patience){0}, SIGNAL_SECONDS);
    bool is_agreed = is_called;
    if (is_called) {
        struct weir_patience patience = {0};
        tell_branches(tree, CALL);
        for (int i = 0; i < tree->branches; i++)
            is_agreed &= hear(tree, tree->first_branch + i, YES, &patience, SIGNAL_SECONDS);
    }
    if (is_called && !is_root) {
        tell(tree, tree->parent, is_agreed ? YES : NO);
        is_agreed &= hear(tree, tree->parent, YES, &(struct weir_patience){0}, VERDICT_SECONDS);
    }
    tell_branches(tree, is_agreed ? YES : NO);
    return is_agreed;
}

static bool make_communicator(struct weir_tree *tree)
{
    weir_handle all = 0, group = 0;
    bool is_made =
        weir_mpi_ask(Comm_group, world(), &all) &&
        weir_mpi_ask(Group_incl, all, tree->count, tree->members, &group) &&
        weir_mpi_ask(Comm_create_group, world(), group, DATA, &tree->comm) &&
        weir_mpi_ask(Comm_set_errhandler, tree->comm, weir_mpi.constants[WEIR_MPI_ERRORS_RETURN]);
    if (group)
        (void)weir_mpi_ask(Group_free, &group);
    if (all)
        (void)weir_mpi_ask(Group_free, &all);
    return is_made;
}

bool weir_tree_open(struct weir_tree *tree, int32_t rank)
{
    int place = -1;
    for (int i = 0; i < tree->count; i++) {
        if (tree->members[i] < 0 || tree->members[i] >= weir_process.image->ranks ||
            (i && tree->members[i] <= tree->members[i - 1]))
            return false;
        place = tree->members[i] == rank ? i : place;
    }
    if (place < 0 || tree->count < 2)
        return false;
    int64_t first = (int64_t)place * WEIR_TREE_WIDTH + 1, left = tree->count - first;
    tree->parent = place ? (place - 1) / WEIR_TREE_WIDTH : -1;
    tree->first_branch = (int)first;
    tree->branches = left < 0 ? 0 : left < WEIR_TREE_WIDTH ? (int)left : WEIR_TREE_WIDTH;
    return weir_mpi_ask(Comm_set_errhandler, world(), weir_mpi.constants[WEIR_MPI_ERRORS_RETURN]) &&
           agree(tree) && make_communicator(tree);
}

bool weir_tree_send(const struct weir_tree *tree, int to, const void *bytes, size_t size)
{
    return weir_mpi_ask(Send, bytes, size, weir_mpi.constants[WEIR_MPI_BYTE], to, DATA, tree->comm);
}

bool weir_tree_receive(const struct weir_tree *tree, int from, void *bytes, size_t size)
{
    struct weir_mpi_status status;
    return weir_mpi_ask(Recv, bytes, size, weir_mpi.constants[WEIR_MPI_BYTE], from, DATA,
                        tree->comm, &status);
}

/* Describes communicators. A list of members would cost every rank time and memory in proportion to
 * the job, so each notes only its own place, under a name that all members arrive at by themselves.
 */
#include "layers/mpi/comms.h"

#include "base/digits.h"
#include "layers/mpi/seats.h"
#include "layers/mpi/session.h"
#include "runtime/lock.h"
#include "runtime/names.h"

enum { SAMPLES = 16, MOST_TWINS = 64 };

/* Ranks outside the world, and any that MPI does not tell, become negative. */
static void translate(const struct weir_comm *comm, weir_handle handle, bool remote, int count,
                      const int *ranks, int *world_ranks)
{
    weir_handle group = 0, world = 0;
    memset(world_ranks, -1, (size_t)count * sizeof *world_ranks);
    if (!(comm->is_window ? weir_mpi_ask(Win_get_group, handle, &group)
          : remote        ? weir_mpi_ask(Comm_remote_group, handle, &group)
                          : weir_mpi_ask(Comm_group, handle, &group)))
        return;
    if (weir_mpi_world_group(&world)) {
        (void)weir_mpi_ask(Group_translate_ranks, group, count, ranks, world, world_ranks);
        (void)weir_mpi_ask(Group_free, &world);
    }
    (void)weir_mpi_ask(Group_free, &group);
}

static uint64_t hash_group(const struct weir_comm *comm, weir_handle handle, bool remote)
{
    int size = remote ? comm->peers : comm->size, count = size < SAMPLES ? size : SAMPLES;
    int ranks[SAMPLES], world_ranks[SAMPLES];
    for (int i = 0; i < count; i++)
        ranks[i] = count > 1 ? (int)((int64_t)i * (size - 1) / (count - 1)) : 0;
    translate(comm, handle, remote, count, ranks, world_ranks);
    return weir_hash_text((uint64_t)size, (char *)world_ranks, (size_t)count * sizeof *ranks);
}

/* Twins that live at the same time are numbered, since their members make and free them in step. */
static struct weir_name *claim_name(struct weir_comm *comm, uint64_t hash)
{
    const char *origin = comm->origin ? weir_call_spelling(comm->origin) : "";
    hash = weir_hash_text(hash, origin, strlen(origin));
    if (comm->parent)
        hash = weir_hash_text(hash, comm->parent->leaf, strlen(comm->parent->leaf));
    for (int twin = 0; twin < MOST_TWINS; twin++, hash++) {
        comm->taken = weir_handle_get(WEIR_HANDLE_MPI_TWIN, hash, sizeof *comm->taken);
        if (!comm->taken || !__atomic_test_and_set(comm->taken, __ATOMIC_RELAXED))
            break;
        comm->taken = NULL;
    }
    char text[sizeof "comm:" + WEIR_DIGITS_LONGEST];
    weir_digits_write(hash, stpcpy(text, "comm:"));
    return weir_name_label(text, WEIR_NEED_FILES);
}

static void take_seat(struct weir_comm *comm, weir_handle handle, uint64_t near, uint64_t far)
{
    bool is_duplicate = comm->origin && strstr(weir_call_spelling(comm->origin), "dup");
    comm->seat = weir_seat_take(comm->seat, (struct weir_seat){
                                                .handle = handle,
                                                .name = comm->name,
                                                .original = is_duplicate ? comm->parent : NULL,
                                                .rank = comm->rank,
                                                .peers = comm->peers,
                                                .side = comm->is_inter && near > far,
                                                .peers_side = comm->is_inter && far > near,
                                            });
}

/* All questions are about `handle`, since `own` may not be ready for use. */
static void describe(struct weir_thread *thread, struct weir_comm *comm, weir_handle own,
                     weir_handle handle)
{
    int is_inter = 0;
    (void)(weir_mpi_ask(Comm_test_inter, handle, &is_inter) &&
           weir_mpi_ask(Comm_rank, handle, &comm->rank) &&
           weir_mpi_ask(Comm_size, handle, &comm->size));
    comm->is_inter = is_inter;
    if (!is_inter || !weir_mpi_ask(Comm_remote_size, handle, &comm->peers))
        comm->peers = comm->size;
    uint64_t near = hash_group(comm, handle, false),
             far = is_inter ? hash_group(comm, handle, true) : 0;
    const char *given = weir_mpi_is(own, WEIR_MPI_COMM_WORLD)  ? "MPI_COMM_WORLD"
                        : weir_mpi_is(own, WEIR_MPI_COMM_SELF) ? "MPI_COMM_SELF"
                                                               : NULL;
    comm->name = given ? weir_name_label(given, WEIR_NEED_TOTALS) : claim_name(comm, near + far);
    if (!given)
        take_seat(comm, own, near, far);
    struct weir_cell *cell = weir_comm_cell(thread, comm->name);
    if (!cell) {
        weir_thread_lose_call();
        return;
    }
    if (given)
        weir_cell_refer(cell, CELL_COMM_NAME, comm->name);
    if (comm->origin)
        weir_cell_refer(cell, CELL_COMM_ORIGIN,
                        weir_name_label(weir_call_spelling(comm->origin), WEIR_NEED_TOTALS));
    weir_cell_refer(cell, CELL_COMM_PARENT, comm->parent);
    cell->slots[CELL_COMM_SIZE] = comm->size;
    cell->slots[CELL_COMM_REMOTE_SIZE] = is_inter ? comm->peers : 0;
    cell->slots[CELL_COMM_SIDE] = is_inter && near > far;
    cell->slots[CELL_COMM_RANK] = comm->rank;
    cell->slots[CELL_COMM_CREATIONS]++;
}

/* Describing takes the first thread a moment, for which any other waits. */
static void hold(struct weir_comm *comm)
{
    while (__atomic_test_and_set(&comm->is_busy, __ATOMIC_ACQUIRE))
        weir_lock_pause();
}

static void let_go(struct weir_comm *comm)
{
    __atomic_clear(&comm->is_busy, __ATOMIC_RELEASE);
}

static struct weir_comm *state_of(weir_handle handle, enum weir_handle_kind kind)
{
    struct weir_comm *comm = weir_handle_get(kind, handle, sizeof *comm);
    if (!comm)
        weir_thread_lose_call();
    return comm;
}

static void begin_life(struct weir_thread *thread, struct weir_comm *comm, weir_handle handle,
                       enum weir_handle_kind kind, weir_handle model)
{
    comm->is_window = kind == WEIR_HANDLE_MPI_WINDOW;
    if (comm->is_window)
        comm->name = comm->parent;
    else
        describe(thread, comm, handle, model);
    __atomic_store_n(&comm->handle, handle, __ATOMIC_RELEASE);
}

static void end_life(struct weir_comm *comm)
{
    if (comm->taken)
        __atomic_clear(comm->taken, __ATOMIC_RELAXED);
    if (comm->seat)
        comm->seat->handle = 0;
    comm->handle = comm->origin = 0;
    comm->name = comm->parent = NULL;
    comm->taken = NULL;
    comm->generation++;
}

struct weir_comm *weir_comm_find(struct weir_thread *thread, weir_handle handle,
                                 enum weir_handle_kind kind)
{
    struct weir_comm *comm = state_of(handle, kind);
    if (!comm || __atomic_load_n(&comm->handle, __ATOMIC_ACQUIRE) == handle)
        return comm;
    hold(comm);
    if (comm->handle != handle)
        begin_life(thread, comm, handle, kind, handle);
    let_go(comm);
    return comm;
}

void weir_comm_renew(struct weir_thread *thread, weir_handle handle, enum weir_handle_kind kind,
                     weir_handle model, uint32_t origin, struct weir_name *parent)
{
    struct weir_comm *comm = state_of(handle, kind);
    if (!comm)
        return;
    hold(comm);
    end_life(comm);
    comm->origin = origin;
    comm->parent = parent;
    begin_life(thread, comm, handle, kind, model);
    let_go(comm);
}

void weir_comm_forget(struct weir_comm *comm, uint32_t generation)
{
    hold(comm);
    if (comm->generation == generation)
        end_life(comm);
    let_go(comm);
}

/* Each thread has its own, so that none is seen half made. */
struct weir_peer *weir_peer_find(struct weir_thread *thread, const struct weir_comm *comm, int rank,
                                 enum weir_direction direction)
{
    uint64_t key =
        weir_hash_word((uintptr_t)comm ^ weir_hash_word((uintptr_t)thread)) + (unsigned)rank;
    struct weir_peer *peer = weir_handle_get(WEIR_HANDLE_MPI_PEER, key, sizeof *peer);
    if (!peer) {
        weir_thread_lose_call();
        return NULL;
    }
    if (peer->comm != comm || peer->generation != comm->generation) {
        *peer = (struct weir_peer){comm, comm->generation, rank, rank, {0}};
        if (comm->is_window || !weir_mpi_is(comm->handle, WEIR_MPI_COMM_WORLD))
            translate(comm, comm->handle, comm->is_inter, 1, &rank, &peer->world_rank);
    }
    if (!peer->names[direction]) {
        int own = weir_process.image->rank;
        peer->names[direction] = direction == WEIR_WRITE
                                     ? weir_peer_name(thread, own, peer->world_rank)
                                     : weir_peer_name(thread, peer->world_rank, own);
    }
    return peer;
}

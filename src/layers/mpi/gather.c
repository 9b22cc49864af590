/* The last rank of a station to reach MPI_Finalize speaks for it. Keepers make and join the logs,
 * and that rank only carries them, through one small buffer. */
#include "layers/mpi/gather.h"

#include "base/syscall.h"
#include "layers/mpi/tree.h"
#include "layers/process/life.h"
#include "model/desk.h"
#include "runtime/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

enum { PIECE = 64 << 10, CLOCK_ROUNDS = 8, SECONDS_FOR_A_LOG = 120 };

static bool is_enlisted;
static char piece[PIECE];

struct answer {
    long fd;
    int64_t size; /* 0 if there is none */
};

static struct answer ask(struct weir_errand request, int seconds)
{
    const char *folder = weir_process.ticket.folder;
    char path[WEIR_DESK_PATH];
    weir_desk_path(folder, WEIR_ANSWER, -1, path);
    struct weir_patience patience = {0};
    long fd = -ENOENT;
    for (bool is_coming = weir_desk_ring(folder, request); is_coming && fd == -ENOENT;) {
        is_coming = weir_tree_bide(&patience, seconds) && weir_desk_is_staffed(folder);
        fd = weir_syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    }
    weir_syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    long size = weir_syscall(SYS_lseek, fd, 0, SEEK_END);
    return (struct answer){fd, size < 0 ? 0 : size};
}

static int64_t wall_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The parent read its clock some time between the question and the answer. */
static void align_clocks(const struct weir_tree *tree, struct weir_errand *request)
{
    int64_t told[2] = {0};
    for (int round = 0; tree->parent >= 0 && round < CLOCK_ROUNDS; round++) {
        int64_t before = wall_clock();
        weir_tree_send(tree, tree->parent, told, 0);
        weir_tree_receive(tree, tree->parent, told, sizeof told);
        int64_t half = (wall_clock() - before + 1) / 2;
        if (round == 0 || told[1] + half < request->clock_error) {
            request->clock_offset = told[0] - (before + half);
            request->clock_error = told[1] + half;
        }
    }
    for (int i = 0; i < tree->branches * CLOCK_ROUNDS; i++) {
        int branch = tree->first_branch + i / CLOCK_ROUNDS;
        weir_tree_receive(tree, branch, told, 0);
        told[0] = wall_clock() + request->clock_offset;
        told[1] = request->clock_error;
        weir_tree_send(tree, branch, told, sizeof told);
    }
}

/* The kernel's totals for the process hold these bytes too. */
static bool move_piece(long fd, int64_t at, size_t size, enum weir_direction direction)
{
    long moved =
        weir_syscall(direction == WEIR_READ ? SYS_pread64 : SYS_pwrite64, fd, piece, size, at);
    struct weir_thread *thread = weir_thread_self();
    if (thread && moved > 0)
        thread->kernel_excess[direction] += moved;
    return moved == (long)size;
}

static size_t piece_at(int64_t at, int64_t size)
{
    return size - at < PIECE ? (size_t)(size - at) : PIECE;
}

/* Takes all that is sent, even if it cannot be kept. */
static bool receive_branch(const struct weir_tree *tree, int number)
{
    char path[WEIR_DESK_PATH];
    int64_t size = 0;
    weir_tree_receive(tree, tree->first_branch + number, &size, sizeof size);
    long fd = weir_syscall(SYS_openat, AT_FDCWD,
                           weir_desk_path(weir_process.ticket.folder, WEIR_BRANCH, number, path),
                           O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    weir_syscall(SYS_fchmod, fd, 0600);
    bool is_kept = size > 0 && (size_t)size <= weir_spool_limit_on(RLIMIT_FSIZE);
    for (int64_t at = 0; at < size; at += PIECE)
        is_kept = weir_tree_receive(tree, tree->first_branch + number, piece, piece_at(at, size)) &&
                  is_kept && move_piece(fd, at, piece_at(at, size), WEIR_WRITE);
    weir_syscall(SYS_close, fd);
    return is_kept;
}

/* A piece that could not be read fails the log's checksums. */
static void send_log(const struct weir_tree *tree, struct answer log)
{
    weir_tree_send(tree, tree->parent, &log.size, sizeof log.size);
    for (int64_t at = 0; at < log.size; at += PIECE) {
        move_piece(log.fd, at, piece_at(at, log.size), WEIR_READ);
        weir_tree_send(tree, tree->parent, piece, piece_at(at, log.size));
    }
}

static void reduce(const struct weir_tree *tree)
{
    struct weir_errand request = {.kind = tree->parent < 0 ? WEIR_ASK_TO_STORE : WEIR_ASK_FOR_LOG,
                                  .number = tree->branches};
    align_clocks(tree, &request);
    bool is_whole = true;
    for (int i = 0; i < tree->branches; i++)
        is_whole &= receive_branch(tree, i);
    struct answer log = is_whole ? ask(request, SECONDS_FOR_A_LOG) : (struct answer){.fd = -1};
    char is_stored = (char)(tree->parent < 0 && log.size > 0);
    if (tree->parent >= 0) {
        send_log(tree, log);
        weir_tree_receive(tree, tree->parent, &is_stored, sizeof is_stored);
    }
    weir_syscall(SYS_close, log.fd);
    for (int i = 0; i < tree->branches; i++)
        weir_tree_send(tree, tree->first_branch + i, &is_stored, sizeof is_stored);
    if (is_stored)
        weir_desk_ring(weir_process.ticket.folder, (struct weir_errand){.kind = WEIR_TELL_STORED});
}

static void speak_for_station(void)
{
    int32_t rank = weir_process.image->rank;
    struct answer roll =
        ask((struct weir_errand){.kind = WEIR_ASK_FOR_ROLL, .number = rank}, 2 * WEIR_ROLL_SECONDS);
    long members = weir_syscall(SYS_mmap, 0, roll.size, PROT_READ, MAP_PRIVATE, roll.fd, 0);
    weir_syscall(SYS_close, roll.fd);
    if (weir_syscall_failed(members))
        return;
    struct weir_tree tree = {.members = (const int32_t *)members,
                             .count = (int)(roll.size / (int64_t)sizeof(int32_t))};
    if (weir_tree_open(&tree, rank)) {
        reduce(&tree);
        (void)weir_mpi_ask(Comm_free, &tree.comm);
    }
    weir_syscall(SYS_munmap, members, roll.size);
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the first one last. So this
 * comes after all that the program and its libraries do there. */
static int on_finalize(void)
{
    int cause = errno;
    if (weir_thread_self()) {
        weir_life_note_usage();
        if (weir_desk_sign_out(weir_process.ticket.folder, WEIR_UNFINALISED,
                               weir_process.image->pid))
            speak_for_station();
    }
    errno = cause;
    return 0;
}

static int copy_nothing(weir_handle comm, int key, void *state, void *from, void *to,
                        int *is_copied)
{
    (void)comm, (void)key, (void)state, (void)from, (void)to;
    return *is_copied = 0;
}

void weir_gather_enlist(void)
{
    is_enlisted =
        weir_process.ticket.tenure == WEIR_OF_LAUNCH &&
        weir_desk_sign_in(weir_process.ticket.folder, WEIR_UNFINALISED, weir_process.image->pid);
}

void weir_gather_arm(void)
{
    int key;
    if (is_enlisted && weir_mpi_ask(Comm_create_keyval, copy_nothing, on_finalize, &key, NULL)) {
        (void)weir_mpi_ask(Comm_set_attr, weir_mpi.constants[WEIR_MPI_COMM_SELF], key, NULL);
        (void)weir_mpi_ask(Comm_free_keyval, &key);
    }
    is_enlisted = false;
}

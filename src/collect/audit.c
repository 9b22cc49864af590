/* Holds what Weir saw against what the kernel counted, and names who hid the difference.
 *
 * The kernel adds a child's totals to those of whoever waits for it. So a process that could not
 * read its own totals, because it was killed or Weir never entered it, is audited with its reaper.
 */
#include "collect/harvest.h"

/* The loader, locales, name services and error messages do some I/O inside libc. */
static const uint64_t noise[WEIR_DIRECTIONS] = {256 << 10, 32 << 10};
enum { NOISE_SHARE = 200, STORAGE_NOISE = 4 << 20 };

/* What a call may have moved before its process was killed in it. */
enum { PART_OF_A_CALL = 4 << 20 };

/* A process, with those that are audited with it. */
struct account {
    uint64_t passed[WEIR_DIRECTIONS], stored[WEIR_DIRECTIONS]; /* explained so far */
    uint64_t profiled, dirtying, interrupted;
    size_t suspects, suspect;
    struct weir_unseen blame;
    bool is_open; /* its totals may hold those of ranks that counted in stations */
};

static bool left_requests(const struct weir_member *member)
{
    return (int64_t)member->totals.open_requests > 0;
}

static bool is_asynchronous(const struct weir_member *member)
{
    return member->bypasses & WEIR_BYPASS_URING || left_requests(member);
}

static const char *cause_of(const struct weir_harvest *harvest, const struct weir_member *member)
{
    if (member->no_room)
        return "the spool's disk or the process's limits left no room to count in";
    if (member->exec && member->exec->heir == WEIR_HEIR_IN_OTHER_JOB)
        return "it ran under another weir run, whose log has it";
    if (member->exec && member->exec->heir == WEIR_HEIR_SHUT_OUT)
        return "it had no right to the spool's folder, as after a change of user";
    if (member->exec && member->exec->heir == WEIR_HEIR_UNPROFILED)
        return "a cleared environment";
    if (member->exec && harvest->raided)
        return "its spool was deleted while the job ran";
    if (member->exec)
        return "a static or setuid program";
    if (member->bypasses & WEIR_BYPASS_SANDBOX)
        return "it entered a sandbox, where Weir stands aside";
    if (member->bypasses & WEIR_BYPASS_CHILD)
        return "a child of it could make no spool, as after setuid or chroot";
    if (member->bypasses & WEIR_BYPASS_URING)
        return "io_uring, used in a way that Weir cannot follow";
    if (member->bypasses & WEIR_BYPASS_LATE)
        return "what it did before MPI_Init, where counting began";
    if (left_requests(member))
        return "asynchronous requests whose end Weir did not see";
    return member->bypasses & WEIR_BYPASS_UNKNOWN_MPI ? "an MPI library that Weir does not know"
                                                      : NULL;
}

static void add_program(struct weir_unseen *unseen, const char *program, int length)
{
    size_t used = strlen(unseen->programs);
    if (!memmem(unseen->programs, used, program, (size_t)length) &&
        used + (size_t)length + sizeof ", " <= sizeof unseen->programs)
        sprintf(unseen->programs + used, "%s%.*s", used ? ", " : "", length, program);
}

static void name_member(struct weir_unseen *unseen, const struct weir_member *member)
{
    int length;
    const char *program = weir_program_of(member->command, &length);
    add_program(unseen, program, length);
}

static void add_cause(struct account *account, const char *cause)
{
    bool differs = account->suspects && strcmp(account->blame.cause, cause) != 0;
    account->blame.cause = differs ? "several causes" : cause;
}

static void open_account(struct weir_harvest *harvest, struct account *account, size_t number)
{
    struct weir_member *member = &harvest->members.items[number];
    const struct weir_totals *totals = &member->totals;
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        account->stored[direction] += totals->file_bytes[direction];
        account->passed[direction] +=
            totals->file_bytes[direction] + totals->pipe_bytes[direction] +
            totals->device_bytes[direction] + totals->kernel_excess[direction];
    }
    account->passed[WEIR_WRITE] += totals->trace_bytes;
    account->stored[WEIR_WRITE] += totals->trace_bytes;
    account->profiled += member->last != NULL;
    account->dirtying += totals->dirtying;
    account->interrupted += member->last && weir_call_writes(member->last->call);
    if (!(member->unseen.cause = cause_of(harvest, member)))
        return;
    name_member(&member->unseen, member);
    if (!member->exec && !member->no_room && !is_asynchronous(member) &&
        !(member->bypasses & (WEIR_BYPASS_SANDBOX | WEIR_BYPASS_CHILD)))
        return;
    member->unseen.bytes[WEIR_READ] = member->unseen.bytes[WEIR_WRITE] = WEIR_UNKNOWN;
    add_cause(account, member->unseen.cause);
    account->suspects++;
    account->suspect = number;
    name_member(&account->blame, member);
}

static int64_t excess(int64_t counted, uint64_t explained, uint64_t allowance)
{
    bool beyond =
        counted > 0 && (uint64_t)counted > explained + explained / NOISE_SHARE + allowance;
    return beyond ? (int64_t)((uint64_t)counted - explained) & INT64_MAX : 0;
}

static void close_account(struct weir_harvest *harvest, struct account *account,
                          struct weir_member *member, const struct weir_kernel_io *kernel)
{
    struct weir_member *culprit =
        account->suspects == 1 ? &harvest->members.items[account->suspect] : member;
    /* Asynchronous transfers show only in the kernel's figures for storage. */
    bool asynchronous = is_asynchronous(culprit);
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        uint64_t allowance = noise[direction] * account->profiled +
                             (direction == WEIR_WRITE ? PART_OF_A_CALL * account->interrupted : 0);
        int64_t bytes = excess(kernel->passed[direction], account->passed[direction], allowance);
        if (!bytes && (asynchronous || direction == WEIR_WRITE))
            bytes = excess(kernel->stored[direction], account->stored[direction],
                           allowance + (asynchronous ? 0 : account->dirtying + STORAGE_NOISE));
        if (bytes || !asynchronous)
            culprit->unseen.bytes[direction] = bytes;
        if (bytes && account->suspects > 1) {
            memcpy(culprit->unseen.programs, account->blame.programs,
                   sizeof account->blame.programs);
            culprit->unseen.cause = account->blame.cause;
        } else if (bytes && !culprit->unseen.cause) {
            name_member(&culprit->unseen, culprit);
            culprit->unseen.cause = "raw system calls, or calls made inside libc";
        }
        account->passed[direction] =
            weir_later(account->passed[direction], (uint64_t)kernel->passed[direction]);
        account->stored[direction] =
            weir_later(account->stored[direction], (uint64_t)kernel->stored[direction]);
    }
    account->profiled = account->interrupted = account->suspects = 0;
}

static void hand_up(const struct account *account, struct account *reaper)
{
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        reaper->passed[direction] += account->passed[direction];
        reaper->stored[direction] += account->stored[direction];
    }
    reaper->is_open |= account->is_open;
    reaper->profiled += account->profiled;
    reaper->interrupted += account->interrupted;
    reaper->dirtying += account->dirtying;
    if (!account->suspects)
        return;
    add_cause(reaper, account->blame.cause);
    reaper->suspects += account->suspects;
    reaper->suspect = account->suspect;
    add_program(&reaper->blame, account->blame.programs, (int)strlen(account->blame.programs));
}

static const struct weir_kernel_io *kernel_of(const struct weir_member *member)
{
    const struct weir_kernel_io *kernel = NULL;
    if (member->death && member->death->kernel)
        kernel = member->death->kernel;
    else if (member->last && !member->exec && member->last->image.ending == WEIR_EXITED)
        kernel = &member->last->image.kernel;
    return kernel && kernel->known ? kernel : NULL;
}

void weir_harvest_audit(struct weir_harvest *harvest)
{
    struct account *accounts = weir_sure(calloc(harvest->members.count + 1, sizeof *accounts));
    /* A reaper began before the process that it waited for. */
    for (size_t number = harvest->members.count; number-- > 0;) {
        struct weir_member *member = &harvest->members.items[number];
        const struct weir_kernel_io *kernel = kernel_of(member);
        accounts[number].is_open |= harvest->is_part && member->is_launcher;
        open_account(harvest, &accounts[number], number);
        if (kernel && !accounts[number].is_open)
            close_account(harvest, &accounts[number], member, kernel);
        if (member->reaper != WEIR_NOBODY)
            hand_up(&accounts[number], &accounts[member->reaper]);
    }
    free(accounts);
}

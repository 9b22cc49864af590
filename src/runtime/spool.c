/* Grows the spool chunk by chunk and hands out its blocks. No descriptor is kept open, and space is
 * reserved before it is mapped, so a full disk is a refusal here and never a SIGBUS later. */
#include "runtime/spool.h"

#include "base/digits.h"
#include "calls.h"
#include "runtime/lock.h"
#include "runtime/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    GRAIN = WEIR_SPOOL_GRAIN,
    LARGEST_CHUNK = 4 << 20,
    RESERVE = 12 << 10, /* what detail leaves free in a chunk, in case it turns out the last */
    RETRY_INTERVAL = 4096,
    ADDRESS_SPACE_SHARE = 16,
};

static struct spool {
    struct weir_chunk *chunk;
    size_t size;                             /* of the whole file */
    unsigned refusals[WEIR_NEED_TOTALS + 1]; /* in a row, for each need */
    struct weir_lock growing;
    char path[WEIR_SPOOL_FOLDER_LONGEST + 2 * WEIR_DIGITS_LONGEST + 2];
} spool;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t round_up(size_t size, size_t grain)
{
    return (size + grain - 1) & ~(grain - 1);
}

size_t weir_spool_limit_on(int resource)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    weir_syscall(SYS_prlimit64, 0, resource, 0, &limit);
    return limit.rlim_cur;
}

/* Growing a file past its size limit would raise SIGXFSZ. */
static size_t budget(void)
{
    size_t allowed = least(weir_spool_limit_on(RLIMIT_FSIZE),
                           weir_spool_limit_on(RLIMIT_AS) / ADDRESS_SPACE_SHARE);
    return least(weir_process.settings.memory.number, allowed);
}

static long reserve(long fd, size_t size)
{
    static const char zeros[4096];
    long result = weir_syscall(SYS_fallocate, fd, 0, spool.size, size);
    if (result != -EOPNOTSUPP)
        return result;
    for (size_t done = 0; done < size; done += sizeof zeros)
        if (weir_syscall(SYS_pwrite64, fd, zeros, sizeof zeros, spool.size + done) != sizeof zeros)
            return -ENOSPC;
    return 0;
}

/* Returns 0 or a negated error number. */
static long add_chunk(size_t size)
{
    int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | (spool.chunk ? 0 : O_CREAT | O_EXCL);
    long fd = weir_syscall(SYS_openat, AT_FDCWD, spool.path, flags, 0600);
    if (fd < 0)
        return fd;
    if (!spool.chunk) {
        weir_syscall(SYS_fchmod, fd, 0600); /* whatever the umask */
        /* The mapping keeps this lock, which tells the collector that the process lives. */
        weir_syscall(SYS_fcntl, fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    }
    /* The empty file of a process that is refused its first chunk tells the collector of it. */
    long result = spool.size + size > budget() ? -EFBIG : reserve(fd, size);
    if (result == 0)
        result =
            weir_syscall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, spool.size);
    weir_syscall(SYS_close, fd);
    if (weir_syscall_failed(result))
        return result;

    struct weir_chunk *chunk = (struct weir_chunk *)result;
    *chunk = (struct weir_chunk){
        .block.size = (uint32_t)round_up(sizeof *chunk, WEIR_BLOCK_ALIGNMENT),
        .magic = WEIR_SPOOL_MAGIC,
        .layout = WEIR_LAYOUT_ID,
        .address = (char *)chunk,
        .size = size,
        .used = round_up(sizeof *chunk, WEIR_BLOCK_ALIGNMENT),
    };
    weir_spool_publish(&chunk->block, WEIR_BLOCK_CHUNK);
    spool.size += size;
    __atomic_store_n(&spool.chunk, chunk, __ATOMIC_RELEASE);
    return 0;
}

long weir_spool_start(const char *folder, pid_t pid, uint64_t now)
{
    spool = (struct spool){0};
    char *end = stpcpy(stpcpy(spool.path, folder), "/");
    weir_digits_write(now, stpcpy(weir_digits_write((uint64_t)pid, end), "-"));
    return add_chunk(GRAIN);
}

/* The last parts of the budget are kept for the greater needs. */
static size_t ceiling_for(enum weir_need need, size_t whole)
{
    size_t part = round_up(whole / 32, GRAIN), kept = (WEIR_NEED_TOTALS - need) * part;
    return whole > kept ? (whole - kept) / GRAIN * GRAIN : 0;
}

static bool is_job_full(void)
{
    static char mark[sizeof spool.path];
    size_t folder = (size_t)(strrchr(spool.path, '/') + 1 - spool.path);
    memcpy(mempcpy(mark, spool.path, folder), WEIR_SPOOLS_FULL, sizeof WEIR_SPOOLS_FULL);
    return weir_syscall(SYS_faccessat, AT_FDCWD, mark, F_OK) == 0;
}

static bool grow(const struct weir_chunk *full, size_t block_size, enum weir_need need)
{
    /* A refusal may pass, as when descriptors ran out, but asking costs system calls. */
    unsigned *refusals = &spool.refusals[need];
    if (*refusals % RETRY_INTERVAL) {
        ++*refusals;
        return false;
    }
    weir_lock_take(&spool.growing);
    bool grown = spool.chunk != full;
    size_t ceiling = ceiling_for(need, budget());
    size_t needed = round_up(block_size + RESERVE + WEIR_CACHE_LINE * 2UL, GRAIN);
    if (!grown && spool.size + needed <= ceiling && (need == WEIR_NEED_TOTALS || !is_job_full())) {
        size_t usual = least(round_up(spool.size / 2, GRAIN), LARGEST_CHUNK);
        size_t ample = least(usual, ceiling - spool.size);
        grown = (ample > needed && add_chunk(ample) == 0) || add_chunk(needed) == 0;
    }
    /* That a large block is refused says nothing of the next small one. */
    *refusals = !grown && needed == GRAIN;
    weir_lock_release(&spool.growing);
    return grown;
}

static void *take(size_t size, size_t alignment, enum weir_need need)
{
    size = round_up(size, alignment);
    size_t kept = (size_t)(WEIR_NEED_TOTALS - need) * RESERVE / 2;
    for (;;) {
        struct weir_chunk *chunk = __atomic_load_n(&spool.chunk, __ATOMIC_ACQUIRE);
        size_t used = __atomic_load_n(&chunk->used, __ATOMIC_RELAXED);
        size_t start = round_up(used, alignment);
        /* Once refused, a lesser need may not eat into a chunk that was added for a greater. */
        bool barred = need != WEIR_NEED_TOTALS && spool.refusals[need];
        if (barred || start + size + kept > chunk->size) {
            if (size > UINT32_MAX || !grow(chunk, size, need))
                return NULL;
        } else if (__sync_bool_compare_and_swap(&chunk->used, used, start + size)) {
            struct weir_block *block = (struct weir_block *)((char *)chunk + start);
            __atomic_store_n(&block->size, (uint32_t)size, __ATOMIC_RELAXED);
            __atomic_thread_fence(__ATOMIC_RELEASE);
            return block;
        }
    }
}

void *weir_spool_take(size_t size, enum weir_need need)
{
    return take(size, WEIR_BLOCK_ALIGNMENT, need);
}

void *weir_spool_take_lines(size_t size, enum weir_need need)
{
    return take(size, WEIR_CACHE_LINE, need);
}

/* The pack is a run of zstd frames, one for each spool. A spool is deleted only once its frame is
 * whole, so a frame that was cut short can be ignored. */
#include "collect/store.h"

#include "base/digits.h"
#include "collect/sure.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#define PACK_NAME "pack"

enum {
    LEFT_UNPACKED = 64,
    LARGEST_PACKED = 1 << 20,
    MOST_AT_ONCE = 2048, /* so that signals are not kept waiting */
};

/* The file from `start` to its end, or NULL. */
static char *read_file(int fd, off_t start, size_t most, size_t *size)
{
    struct stat info;
    if (fstat(fd, &info) != 0 || (size_t)info.st_size > most || lseek(fd, start, SEEK_SET) < 0)
        return NULL;
    info.st_size = info.st_size > start ? info.st_size - start : 0;
    char *bytes = malloc((size_t)info.st_size + 1);
    ssize_t got = 1;
    for (*size = 0; bytes && got > 0 && *size < (size_t)info.st_size; *size += (size_t)got) {
        if ((got = read(fd, bytes + *size, (size_t)info.st_size - *size)) < 0) {
            free(bytes);
            return NULL;
        }
    }
    return bytes;
}

struct packing {
    const struct weir_folder *folder;
    size_t ended;
    int pack;
    ZSTD_CCtx *zstd;
};

static bool append_frame(const struct packing *packing, const char *bytes, size_t size)
{
    static char frame[ZSTD_COMPRESSBOUND(LARGEST_PACKED)];
    size_t length = ZSTD_compressCCtx(packing->zstd, frame, sizeof frame, bytes, size, 1);
    off_t end = lseek(packing->pack, 0, SEEK_END);
    if (ZSTD_isError(length) || end < 0)
        return false;
    if (write(packing->pack, frame, length) == (ssize_t)length)
        return true;
    (void)!ftruncate(packing->pack, end);
    return false;
}

static bool pack_one(void *context, const char *name, int fd, bool live)
{
    struct packing *packing = context;
    if (live || ++packing->ended <= LEFT_UNPACKED)
        return true;
    if (packing->pack < 0) {
        int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW;
        packing->pack = openat(packing->folder->fd, PACK_NAME, flags, 0600);
        packing->zstd = ZSTD_createCCtx();
        if (packing->pack < 0 || !packing->zstd || fchmod(packing->pack, 0600) != 0)
            return false;
    }
    size_t size;
    char *bytes = read_file(fd, 0, LARGEST_PACKED, &size);
    /* A new spool is locked before it gets its first bytes, so only now is the lock telling. */
    if (bytes && size > 0 && !weir_spool_is_live(fd) && append_frame(packing, bytes, size))
        unlinkat(packing->folder->fd, name, 0);
    free(bytes);
    return packing->ended < MOST_AT_ONCE;
}

bool weir_store_tidy(const struct weir_folder *folder)
{
    struct packing packing = {.folder = folder, .pack = -1};
    weir_folder_visit(folder, pack_one, &packing);
    ZSTD_freeCCtx(packing.zstd);
    if (packing.pack >= 0)
        close(packing.pack);
    return packing.ended > 2 * LEFT_UNPACKED;
}

static bool add_size(void *sum, const char *name, int fd, bool live)
{
    (void)name, (void)live;
    struct stat info;
    *(uint64_t *)sum += fstat(fd, &info) == 0 ? (uint64_t)info.st_size : 0;
    return true;
}

void weir_store_ration(const struct weir_folder *folder, uint64_t allowance)
{
    struct stat pack;
    uint64_t used = fstatat(folder->fd, PACK_NAME, &pack, 0) == 0 ? (uint64_t)pack.st_size : 0;
    weir_folder_visit(folder, add_size, &used);
    if (used > allowance)
        mknodat(folder->fd, WEIR_SPOOLS_FULL, S_IFREG | 0600, 0);
    else
        unlinkat(folder->fd, WEIR_SPOOLS_FULL, 0);
}

struct reading {
    weir_spool_taker *take;
    void *context;
};

/* A large spool is not copied, unless it may change while it is read. */
static bool map_ended(const struct reading *reading, int fd, struct weir_spool *spool)
{
    struct stat info;
    if (spool->live || fstat(fd, &info) != 0 || info.st_size <= LARGEST_PACKED)
        return false;
    spool->size = (size_t)info.st_size;
    void *bytes = mmap(NULL, spool->size, PROT_READ, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED)
        return false;
    spool->bytes = bytes;
    reading->take(reading->context, spool);
    munmap(bytes, spool->size);
    return true;
}

struct weir_spool weir_spool_named(const char *name, bool live)
{
    struct weir_spool spool = {.live = live};
    uint64_t pid;
    const char *dash = weir_digits_read(name, &pid);
    weir_digits_read(*dash ? dash + 1 : dash, &spool.start);
    spool.pid = (int32_t)pid;
    return spool;
}

static bool read_loose(void *context, const char *name, int fd, bool live)
{
    const struct reading *reading = context;
    struct weir_spool spool = weir_spool_named(name, live);
    if (map_ended(reading, fd, &spool))
        return true;
    char *bytes = read_file(fd, 0, SIZE_MAX, &spool.size);
    if (!(spool.bytes = bytes))
        return false;
    reading->take(reading->context, &spool);
    free(bytes);
    return true;
}

bool weir_store_read_pack(const struct weir_folder *folder, weir_spool_taker *take, void *context,
                          off_t *offset)
{
    int fd = openat(folder->fd, PACK_NAME, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT;
    size_t left, length;
    char *pack = read_file(fd, *offset, SIZE_MAX, &left),
         *bytes = weir_sure(malloc(LARGEST_PACKED));
    close(fd);
    ZSTD_DCtx *zstd = weir_sure(ZSTD_createDCtx());
    for (const char *frame = pack; frame && left > 0; frame += length, left -= length) {
        if (ZSTD_isError(length = ZSTD_findFrameCompressedSize(frame, left)))
            break;
        size_t size = ZSTD_decompressDCtx(zstd, bytes, LARGEST_PACKED, frame, length);
        if (!ZSTD_isError(size))
            take(context, &(struct weir_spool){.bytes = bytes, .size = size});
        *offset += (off_t)length;
    }
    bool found = pack;
    ZSTD_freeDCtx(zstd);
    free(bytes);
    free(pack);
    return found;
}

bool weir_store_read(const struct weir_folder *folder, weir_spool_taker *take, void *context,
                     struct weir_error *error)
{
    struct reading reading = {take, context};
    if (!weir_store_read_pack(folder, take, context, &(off_t){0}) ||
        !weir_folder_visit(folder, read_loose, &reading))
        return weir_fail_errno(error, "%s: cannot read the spools", folder->path);
    return true;
}

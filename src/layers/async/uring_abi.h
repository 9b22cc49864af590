/* The parts of io_uring's and liburing 2's ABI that Weir reads. Their headers are newer than the
 * oldest system that Weir builds on. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct weir_uring_submission {
    uint8_t operation, flags;
    uint16_t priority;
    int32_t fd;
    int64_t offset;
    uint64_t address; /* for a splice, the source's offset */
    uint32_t length, operation_flags;
    uint64_t tag;
    uint16_t buffer, personality;
    int32_t other_file; /* a splice's source; or one more than a slot to open into or close */
    uint64_t rest[2];
};

struct weir_uring_completion {
    uint64_t tag;
    int32_t result;
    uint32_t flags;
};

/* liburing's struct io_uring. */
struct weir_uring {
    struct {
        const uint32_t *head, *tail, *mask, *unread[4];
        const struct weir_uring_submission *entries;
        uint32_t flushed, prepared;
        uint64_t rest[4];
    } submissions;
    struct {
        const uint32_t *head, *tail, *mask, *unread[3];
        const struct weir_uring_completion *entries;
        uint64_t rest[4];
    } completions;
    uint32_t flags;
};

enum { WEIR_URING_WIDE_SUBMISSIONS = 1 << 10, WEIR_URING_WIDE_COMPLETIONS = 1 << 11 };
enum {
    WEIR_URING_FIXED_FILE = 1,
    WEIR_URING_LINK = 4,
    WEIR_URING_HARD_LINK = 8,
    WEIR_URING_SILENT_SUCCESS = 1 << 6
};
enum { WEIR_URING_MORE_TO_COME = 2, WEIR_URING_DATA_ONLY = 1, WEIR_URING_FILE_KEPT = -2 };
#define WEIR_URING_FIXED_SOURCE 0x80000000U
#define WEIR_URING_ANY_SLOT 0xffffffffU
#define WEIR_URING_SUBMISSIONS_OFFSET 0x10000000

enum weir_uring_operation {
    WEIR_URING_READV = 1,
    WEIR_URING_WRITEV,
    WEIR_URING_FSYNC,
    WEIR_URING_READ_FIXED,
    WEIR_URING_WRITE_FIXED,
    WEIR_URING_SYNC_FILE_RANGE = 8,
    WEIR_URING_OPENAT = 18,
    WEIR_URING_CLOSE,
    WEIR_URING_FILES_UPDATE,
    WEIR_URING_READ = 22,
    WEIR_URING_WRITE,
    WEIR_URING_OPENAT2 = 28,
    WEIR_URING_SPLICE = 30,
    WEIR_URING_READV_FIXED = 60,
    WEIR_URING_WRITEV_FIXED,
};

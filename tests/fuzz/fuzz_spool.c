/* Fuzzes the collector. An input is what a ledger says of the job, then its spools with a mark
 * between each two. Whatever they hold, the collector must write a log that can be read. */
#include "walk.h"

#include "collect/collect.h"

#define MARK "NEXT SPOOL"

struct job {
    uint64_t origin, ticks_per_second;
    int32_t pid;
    uint16_t wait_status;
    uint8_t ended, live;
};

static void digest(struct weir_harvest *harvest, const struct job *job, const uint8_t *data,
                   size_t size)
{
    char *copy = memcpy(weir_sure(malloc(size ? size : 1)), data, size);
    weir_harvest_digest(harvest,
                        &(struct weir_spool){copy, size, job->live % 2, job->pid, job->origin});
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct job job = {0};
    if (size >= sizeof job)
        memcpy(&job, data, sizeof job);
    /* weir_folder_open refuses such a ledger. */
    if (job.ticks_per_second < WEIR_SLOWEST_CLOCK)
        return 0;
    struct weir_ledger ledger = {
        .progress = {job.origin, .pid = job.pid, .ended = job.ended, job.wait_status},
        .origin = job.origin,
        .ticks_per_second = job.ticks_per_second,
        .start = {.tv_sec = 1700000000},
        .command = "job",
    };
    struct weir_harvest harvest = {0};
    struct weir_error error;
    if (!weir_harvest_start(&harvest, &ledger, &error))
        abort();
    const uint8_t *next = data + sizeof job, *end = data + size;
    for (const uint8_t *mark; (mark = memmem(next, (size_t)(end - next), MARK, strlen(MARK)));
         next = mark + strlen(MARK))
        digest(&harvest, &job, next, (size_t)(mark - next));
    digest(&harvest, &job, next, (size_t)(end - next));
    weir_harvest_settle(&harvest);
    int fd = empty_file();
    if (!weir_harvest_write(&harvest, fd, &error)) {
        fprintf(stderr, "no log was written: %s\n", error.message);
        abort();
    }
    weir_harvest_free(&harvest);
    if (!walk_file(fd)) {
        fputs("the log that was written cannot be read\n", stderr);
        abort();
    }
    return 0;
}

/* Builds the Darshan part in memory, compressing each region in batches as it grows. */
#pragma once

#include "log/darshan.h"
#include "log/spill.h"

/* Regions in the order of the file. A module's is WEIR_REGION_SLOTS plus its slot. */
enum {
    WEIR_REGION_HEADER,
    WEIR_REGION_JOB,
    WEIR_REGION_NAMES,
    WEIR_REGION_SLOTS,
    WEIR_REGIONS = WEIR_REGION_SLOTS + WEIR_DARSHAN_SLOTS,
};

/* Start from zeros. */
struct weir_darshan_writer {
    struct weir_deflater *deflater;
    struct weir_bytes pending[WEIR_REGIONS], stored[WEIR_REGIONS];
    /* Regions whose spills are given a folder move there, ahead of what is in `stored`. */
    struct weir_spill spills[WEIR_REGIONS];
    struct weir_error spill_failure; /* empty if there was none */
    uint64_t partial;                /* a bit for each slot */
};

void weir_darshan_writer_put(struct weir_darshan_writer *darshan, int region, const void *data,
                             size_t size);

/* Completes the regions. False if memory ever ran out. */
bool weir_darshan_writer_finish(struct weir_darshan_writer *darshan,
                                const struct weir_darshan_job *job);

/* Writes a finished part, and gives what a trailer records of it. */
bool weir_darshan_writer_write(const struct weir_darshan_writer *darshan, int fd, uint64_t *length,
                               uint32_t *crc, struct weir_error *error);

void weir_darshan_writer_free(struct weir_darshan_writer *darshan);

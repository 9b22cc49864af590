/* Bytes that grow at their end, and move to an unnamed file once they outgrow a little memory. */
#pragma once

#include "log/wire.h"

/* Start from zeros. */
struct weir_spill {
    const char *folder; /* for the file; NULL for $TMPDIR, or else /var/tmp, which is on disk */
    int fd;
    bool has_file;
    uint64_t size;          /* in all */
    struct weir_bytes tail; /* what is not yet in the file */
};

/* After a failure it holds what it held before. */
bool weir_spill_put(struct weir_spill *spill, const void *data, size_t size,
                    struct weir_error *error);
bool weir_spill_read(const struct weir_spill *spill, uint64_t offset, size_t size, void *out,
                     struct weir_error *error);
/* Writes all of it to a log, and carries a CRC-32 on over it unless that is NULL. */
bool weir_spill_write(const struct weir_spill *spill, int fd, uint32_t *crc,
                      struct weir_error *error);
void weir_spill_free(struct weir_spill *spill);

/* The file that a log is read from. It is read, not mapped, so that a file cut short meanwhile is
 * an error and no SIGBUS. */
#pragma once

#include "base/error.h"

struct weir_source {
    char *path;
    int fd;
    uint64_t size;
};

/* Close it even if this fails. */
bool weir_source_open(struct weir_source *source, const char *path, struct weir_error *error);
void weir_source_close(struct weir_source *source);

bool weir_source_read(const struct weir_source *source, uint64_t offset, size_t size, void *out,
                      struct weir_error *error);

/* Fails, calling it damage to `part`, unless the bytes have this CRC-32. */
bool weir_source_check(const struct weir_source *source, uint64_t offset, uint64_t size,
                       uint64_t crc, const char *part, struct weir_error *error);

/* Both return false. The first words "PATH: PART is damaged: CAUSE". */
bool weir_source_damaged(const struct weir_source *source, const char *part, const char *cause,
                         struct weir_error *error);
bool weir_source_no_memory(const struct weir_source *source, struct weir_error *error);

/* Streams the raw bytes of one region of the Darshan part. */
#pragma once

#include "log/darshan.h"
#include "log/source.h"
#include "log/wire.h"
#include "weir/log.h"

struct weir_region;

/* `part` names it in errors. */
struct weir_region *weir_region_open(const struct weir_source *source, struct weir_extent extent,
                                     const char *part, struct weir_error *error);
void weir_region_close(struct weir_region *region);

/* Reads the start of a record, or finds the region's end. */
enum weir_step weir_region_next(struct weir_region *region, size_t size, void *out,
                                struct weir_error *error);

/* Reads more of a record: bytes that must be there. */
bool weir_region_read(struct weir_region *region, size_t size, void *out, struct weir_error *error);

/* Appends a whole region to `out`, and fails if it has more than `limit` raw bytes. */
bool weir_region_load(const struct weir_source *source, struct weir_extent extent, const char *part,
                      size_t limit, struct weir_bytes *out, struct weir_error *error);

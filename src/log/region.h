/* Streams the raw bytes of one region of the Darshan part. */
#pragma once

#include "log/codec.h"
#include "log/darshan.h"
#include "log/source.h"
#include "log/wire.h"
#include "weir/log.h"

struct weir_region;

/* `part` names it in errors. */
struct weir_region *weir_region_open(const struct weir_source *source, struct weir_extent extent,
                                     enum weir_compression compression, const char *part,
                                     struct weir_error *error);
void weir_region_close(struct weir_region *region);

/* Reads the start of a record, or finds the region's end. */
enum weir_step weir_region_next(struct weir_region *region, size_t size, void *out,
                                struct weir_error *error);

/* Reads more of a record: bytes that must be there. With no `out` it passes over them. */
bool weir_region_read(struct weir_region *region, size_t size, void *out, struct weir_error *error);

/* Appends up to `most` bytes to `out`, stopping at the region's end or, if `to_nul`, after a NUL.
 */
bool weir_region_take(struct weir_region *region, size_t most, bool to_nul, struct weir_bytes *out,
                      struct weir_error *error);

/* Passes over the rest, so that its checksums are checked. */
bool weir_region_finish(struct weir_region *region, struct weir_error *error);

/* How many compressed streams it has begun to read. */
uint64_t weir_region_streams(const struct weir_region *region);

/* About what share of it has been read. */
double weir_region_progress(const struct weir_region *region);

/* Returns false. */
bool weir_region_damaged(const struct weir_region *region, const char *cause,
                         struct weir_error *error);

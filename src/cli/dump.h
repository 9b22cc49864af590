/* What the parts of `weir dump` share. Each part prints one kind of line, from its own file. */
#pragma once

#include "cli/dump_text.h"
#include "weir/log.h"

struct weir_dump {
    const char *path;
    const struct weir_log *log;
    struct weir_text out; /* on its way to stdout */
    int output_errno;     /* of the write that failed, or 0 */
};

/* Writes out what has gathered. A failure is final. */
bool weir_dump_flush(struct weir_dump *dump);

/* Flushes once there is enough for a write. Call it after each line of which there may be many. */
static inline bool weir_dump_spill(struct weir_dump *dump)
{
    return (dump->out.count < 64 << 10 && !dump->out.failed) || weir_dump_flush(dump);
}

/* Returns false. */
bool weir_dump_no_memory(const struct weir_dump *dump, struct weir_error *error);

/* The job, the log's regions and the mounts. */
void weir_dump_preamble(struct weir_dump *dump);

/* Prints something of a section that has a module. If it is the output that fails, `error` is left
 * alone. */
typedef bool weir_dump_part(struct weir_dump *dump, const struct weir_section *section,
                            struct weir_error *error);
weir_dump_part weir_dump_base, weir_dump_detail;
/* These print nothing unless the section is a layer of I/O. */
weir_dump_part weir_dump_total, weir_dump_file, weir_dump_perf;

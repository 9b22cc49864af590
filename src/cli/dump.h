/* What the parts of `weir dump` share. Each part prints one kind of line, from its own file. */
#pragma once

#include "base/vector.h"
#include "cli/dump_text.h"
#include "weir/trace.h"

enum weir_dump_format { WEIR_DUMP_TEXT, WEIR_DUMP_CSV, WEIR_DUMP_JSON };

struct weir_dump {
    const char *path;
    const struct weir_log *log;
    enum weir_dump_format format;
    WEIR_VECTOR(const struct weir_section *) sections; /* those that were asked for */
    bool has_detail;                                   /* so tables have a column for the process */
    bool lacks_sync_times;                             /* in APMPI */
    bool has_calls;                                    /* so weir_dump_calls prints the traces */
    struct weir_text out;                              /* on its way to stdout */
    int output_errno;                                  /* of the write that failed, or 0 */
};

/* Writes out what has gathered. A failure is final. */
bool weir_dump_flush(struct weir_dump *dump);

/* Flushes once there is enough for a write. Call it after each line of which there may be many. */
static inline bool weir_dump_spill(struct weir_dump *dump)
{
    return (dump->out.count < 64 << 10 && !dump->out.failed) || weir_dump_flush(dump);
}

/* Spills, and gives room for more output; NULL if the output has failed. */
static inline char *weir_dump_room(struct weir_dump *dump, size_t size)
{
    return weir_dump_spill(dump) ? weir_text_room(&dump->out, size) : NULL;
}

/* Returns false. */
bool weir_dump_no_memory(const struct weir_dump *dump, struct weir_error *error);

/* The value of a counter that the module is known to have. */
static inline union weir_value weir_dump_value(const struct weir_module *module,
                                               const struct weir_cursor *row, const char *name)
{
    return weir_cursor_values(row)[weir_counter_find(module, name)];
}

/* False for a counter that the log holds as zeros, though it was never measured. */
static inline bool weir_dump_is_measured(const struct weir_dump *dump, const char *counter)
{
    return weir_counter_is_measured(dump->lacks_sync_times, counter);
}

/* The job, the log's regions and the mounts. */
void weir_dump_preamble(struct weir_dump *dump);
void weir_dump_heading(struct weir_dump *dump, const char *module);
/* Marks the dump, and says the same on stderr, which a script's filter does not hide. */
void weir_dump_warn(struct weir_dump *dump, const char *module, const char *problem, bool is_quiet);
/* The first line of CSV. */
void weir_dump_record_header(struct weir_dump *dump);
void weir_dump_event_header(struct weir_dump *dump);

/* Prints something of a section that has a module. If it is the output that fails, `error` is left
 * alone. */
typedef bool weir_dump_part(struct weir_dump *dump, const struct weir_section *section,
                            struct weir_error *error);
weir_dump_part weir_dump_base, weir_dump_detail, weir_dump_dxt;
/* These print nothing unless the section is a layer of I/O. */
weir_dump_part weir_dump_total, weir_dump_file, weir_dump_perf;
/* CSV and JSON. */
weir_dump_part weir_dump_record_rows, weir_dump_detail_rows, weir_dump_event_rows;

/* A set of these is what was asked for. The parts come in the order of printing. */
enum {
    WEIR_DUMP_BASE = 1 << 0,
    WEIR_DUMP_DETAIL = 1 << 1,
    WEIR_DUMP_DXT = 1 << 2,
    WEIR_DUMP_TOTAL = 1 << 3,
    WEIR_DUMP_FILE = 1 << 4,
    WEIR_DUMP_PERF = 1 << 5,
    WEIR_DUMP_SUMS = WEIR_DUMP_TOTAL | WEIR_DUMP_FILE | WEIR_DUMP_PERF,
    WEIR_DUMP_COUNTERS = WEIR_DUMP_BASE | WEIR_DUMP_DETAIL | WEIR_DUMP_SUMS,
    WEIR_DUMP_INCOMPLETE = 1 << 6,
};

struct weir_dump_request {
    int chosen;
    enum weir_dump_format format;
    WEIR_VECTOR(const char *) modules; /* none for all */
    struct weir_trace_filter filter;
    bool is_filtered;
};

bool weir_dump_wants_module(const struct weir_dump_request *request, const char *name);

/* --dxt through weir/trace.h, in any format. Fails as a part does. */
bool weir_dump_calls(struct weir_dump *dump, const struct weir_dump_request *request,
                     struct weir_error *error);

/* Returns the exit status. */
int weir_dump_log(const char *path, const struct weir_dump_request *request);

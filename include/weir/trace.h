/* libweirlog: reads the trace of a log, whether it is Weir's or Darshan's DXT modules. */
#pragma once

#include "log.h"

/* One call. Times are nanoseconds since the job began. */
struct weir_traced_call {
    int64_t start, end;
    int64_t offset, size; /* or WEIR_UNKNOWN */
    uint64_t object;      /* a record id, or 0 */
    int32_t function;
    int32_t enclosing;             /* the function that it was called from, or WEIR_UNKNOWN */
    enum weir_direction direction; /* WEIR_DIRECTIONS if no data moved */
};

/* Where calls were made. What the log does not know is WEIR_UNKNOWN, or an empty host. */
struct weir_trace_thread {
    int64_t rank, process, thread; /* the second is a PROCESS_NUMBER */
    int64_t stop;                  /* calls that ended after this may be missing */
    const char *host;
};

/* Some calls of one thread. Weir's come in order of ending, from one batch to the next too, so a
 * call follows those within it. Darshan's come by file: its writes, then its reads. */
struct weir_trace_batch {
    struct weir_trace_thread from;
    const struct weir_traced_call *calls;
    size_t count; /* never 0 */
};

struct weir_trace_filter {
    int64_t start, end; /* calls that touch this window, ends included */
    int64_t rank;       /* or WEIR_ALL_RANKS */
    const char *layer;  /* such as "POSIX" or "MPI-IO", or NULL for all */
};
#define WEIR_WHOLE_TRACE                                                                           \
    {                                                                                              \
        0, INT64_MAX, WEIR_ALL_RANKS, NULL                                                         \
    }

struct weir_trace_reader;

WEIR_API bool weir_log_has_trace(const struct weir_log *log);
/* Whether it has one in its trailer, which no section shows. */
WEIR_API bool weir_log_has_own_trace(const struct weir_log *log);
WEIR_API uint64_t weir_log_own_trace_size(const struct weir_log *log); /* its calls, as stored */

/* Seconds as a time of a trace, held between 0 and INT64_MAX. */
WEIR_API int64_t weir_trace_time(double seconds);

/* Streams calls in constant memory. A NULL filter passes all, and a log with no trace has no calls.
 * Of Weir's trace, only the parts that the filter touches are read. */
WEIR_API struct weir_trace_reader *weir_trace_reader_open(const struct weir_log *log,
                                                          const struct weir_trace_filter *filter,
                                                          struct weir_error *error);
/* The batch lasts until the next step. */
WEIR_API enum weir_step weir_trace_reader_next(struct weir_trace_reader *reader,
                                               struct weir_trace_batch *batch,
                                               struct weir_error *error);
WEIR_API void weir_trace_reader_close(struct weir_trace_reader *reader);

/* Functions are numbered from 0, until these give NULL. Darshan's are called "read" and "write". */
WEIR_API const char *weir_trace_function_name(const struct weir_trace_reader *reader,
                                              int32_t function);
WEIR_API const char *weir_trace_function_layer(const struct weir_trace_reader *reader,
                                               int32_t function);

/* The threads of Weir's trace, whatever the filter, from 0 until this gives NULL. */
WEIR_API const struct weir_trace_thread *
weir_trace_thread_at(const struct weir_trace_reader *reader, size_t index);
/* Whether any of those stops early, or Darshan dropped any of its own trace. */
WEIR_API bool weir_trace_is_partial(const struct weir_trace_reader *reader);

/* "DXT_POSIX" or "DXT_MPIIO" for a call that Darshan would have traced, otherwise NULL. */
WEIR_API const char *weir_trace_dxt_module(const struct weir_trace_reader *reader,
                                           const struct weir_traced_call *call);
WEIR_API struct weir_trace_event weir_dxt_event(const struct weir_traced_call *call);

/* Regroups such calls as Darshan's records: by module, rank and file, with writes before reads.
 * Many calls are sorted in an unnamed file in `folder`; if that is NULL, in $TMPDIR or /var/tmp. */
struct weir_dxt;
WEIR_API struct weir_dxt *weir_dxt_new(const char *folder, struct weir_error *error);
WEIR_API void weir_dxt_free(struct weir_dxt *dxt);

/* Passes over a call that has no DXT module. */
WEIR_API bool weir_dxt_add(struct weir_dxt *dxt, const struct weir_trace_reader *reader,
                           const struct weir_trace_thread *from,
                           const struct weir_traced_call *call, struct weir_error *error);

struct weir_dxt_record {
    const char *module;
    uint64_t id;
    int64_t rank, counts[WEIR_DIRECTIONS];
    char host[64 + 1]; /* of its first call */
};

/* Hands over every event, once, and fails as soon as `take` does. `segment` counts them within a
 * record and direction, in order of starting. Records last until the end. */
typedef bool weir_dxt_taker(const struct weir_dxt_record *record, bool is_first, int64_t segment,
                            const struct weir_trace_event *event, void *context,
                            struct weir_error *error);
WEIR_API bool weir_dxt_drain(struct weir_dxt *dxt, weir_dxt_taker *take, void *context,
                             struct weir_error *error);

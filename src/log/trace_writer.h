/* Stores a trace, in a few MiB of memory however long it is. Get one from weir_writer_trace.
 *
 * A *stream* is the calls of one thread. A failure to add something is remembered, and
 * weir_writer_finish reports it; but if the disk has no room for some calls, their stream is marked
 * as stopped and the log is still written. */
#pragma once

#include "base/error.h"
#include "weir/trace.h"

struct weir_trace_writer;
struct weir_trailer_writer;

/* The number of a function, the same whenever it is asked for. `layer` is "POSIX", "MPI-IO",
 * "STDIO", "MPI", "HDF5" and so on. The reads and writes of the first two make Darshan's DXT
 * modules. Both texts are copied, and anonymising keeps them, so a region's name belongs in the
 * call's object. */
int32_t weir_trace_writer_function(struct weir_trace_writer *trace, const char *name,
                                   const char *layer);

/* Begins a stream and gives its number. `thread` is the kernel's id of it. */
size_t weir_trace_writer_stream(struct weir_trace_writer *trace, int64_t thread);

/* Goes on with a stream's calls, in order of ending. Times are cut to 100 ns. An object is named
 * with weir_writer_add_name. Going back to an earlier stream is allowed, but ends a row group. */
void weir_trace_writer_add(struct weir_trace_writer *trace, size_t stream,
                           const struct weir_traced_call *calls, size_t count);

/* At any time: the stream's PROCESS_NUMBER, and the rank that its process's records have. */
void weir_trace_writer_place(struct weir_trace_writer *trace, size_t stream, int64_t process,
                             int64_t rank);

/* At any time: calls of the stream that ended after `time`, in nanoseconds, may be missing. */
void weir_trace_writer_stop(struct weir_trace_writer *trace, size_t stream, int64_t time);

/* Stores the calls in hand, and fails if any so far found no room. */
bool weir_trace_writer_flush(struct weir_trace_writer *trace, struct weir_error *error);

/* For the log's writer. The first gives NULL if memory ran out. The second hands the trace's
 * tables to the trailer, raises `highest_rank`, and gives NULL or what is wrong. */
struct weir_trace_writer *weir_trace_writer_new(const char *folder);
const char *weir_trace_writer_finish(struct weir_trace_writer *trace,
                                     struct weir_trailer_writer *trailer, int64_t *highest_rank);
void weir_trace_writer_free(struct weir_trace_writer *trace);

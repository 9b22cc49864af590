/* Writes a log: a Darshan 3.41 log followed by Weir's trailer. */
#pragma once

#include "base/error.h"
#include "model/heatmap.h"
#include "model/job.h"
#include "model/record.h"
#include "weir/trace.h"

/* The name of a record that was given none. */
#define WEIR_UNNAMED "<UNNAMED>"

struct weir_writer;

/* Names and records may be added in any order, but a heading comes before its module's records, and
 * the components of a LUSTRE record come in a run. A failure to add something is remembered, and
 * weir_writer_finish reports it. */
struct weir_writer *weir_writer_new(struct weir_error *error);

/* Makes it a plain Darshan log, without whatever would have gone to the trailer. */
void weir_writer_omit_trailer(struct weir_writer *writer);

/* The first name given for an id is kept. */
void weir_writer_add_name(struct weir_writer *writer, uint64_t id, const char *name);

/* A module with a slot goes to the Darshan part, any other to the trailer. */
void weir_writer_add_record(struct weir_writer *writer, const struct weir_record *record);

/* The same for a record with lists, which are numbered as weir_list_name does. */
void weir_writer_add_listed(struct weir_writer *writer, const struct weir_record *record,
                            const struct weir_numbers *lists);

/* Adds the record of a DXT module that weir_dxt_drain gave, under this id. */
void weir_writer_begin_dxt(struct weir_writer *writer, const struct weir_dxt_record *record,
                           uint64_t id, bool is_partial);

/* Goes on with the events of the latest trace record: as many writes, then reads, as it counts. */
void weir_writer_add_events(struct weir_writer *writer, const struct weir_trace_event *events,
                            size_t count);

/* The log's trace, which the writer owns: see log/trace_writer.h. A long one waits in an unnamed
 * file in `folder`, best the log's own, which must last as long as the writer; see log/spill.h for
 * NULL. */
struct weir_trace_writer *weir_writer_trace(struct weir_writer *writer, const char *folder,
                                            struct weir_error *error);

/* Has long DXT modules wait in unnamed files in `folder`, which must last as long as the writer. */
void weir_writer_spill_events(struct weir_writer *writer, const char *folder);

/* Says that records of one of Darshan's modules were dropped. */
void weir_writer_mark_partial(struct weir_writer *writer, const struct weir_module *module);

/* One process's share of a record that several processes contributed to. */
void weir_writer_add_detail(struct weir_writer *writer, int64_t process,
                            const struct weir_record *record);

void weir_writer_add_heatmap(struct weir_writer *writer, const struct weir_heatmap *heatmap);

/* Writes the log to an empty file. The job is fitted to what Darshan's tools accept. */
bool weir_writer_finish(struct weir_writer *writer, const struct weir_job *job, int fd,
                        struct weir_error *error);

/* Whether some text had to be fitted, which in a log with no trailer is a loss. */
bool weir_writer_altered_text(const struct weir_writer *writer);

void weir_writer_free(struct weir_writer *writer);

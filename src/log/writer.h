/* Writes a log: a Darshan 3.41 log followed by Weir's trailer. */
#pragma once

#include "base/error.h"
#include "model/heatmap.h"
#include "model/job.h"
#include "model/record.h"

struct weir_writer;

/* Names, records and heat maps may be added in any order. A failure to add one is remembered, and
 * weir_writer_finish reports it. */
struct weir_writer *weir_writer_new(struct weir_error *error);

/* The first name given for an id is kept. */
void weir_writer_add_name(struct weir_writer *writer, uint64_t id, const char *name);

/* A module with a slot goes to the Darshan part, any other to the trailer. */
void weir_writer_add_record(struct weir_writer *writer, const struct weir_record *record);

/* One process's share of a record that several processes contributed to. */
void weir_writer_add_detail(struct weir_writer *writer, int64_t process,
                            const struct weir_record *record);

void weir_writer_add_heatmap(struct weir_writer *writer, const struct weir_heatmap *heatmap);

/* Writes the log to an empty file. The job is fitted to what Darshan's tools accept. */
bool weir_writer_finish(struct weir_writer *writer, const struct weir_job *job, int fd,
                        struct weir_error *error);

void weir_writer_free(struct weir_writer *writer);

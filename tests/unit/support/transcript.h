/* Everything in a log as one text, made both while writing a random log and by reading one. */
#pragma once

#include "unit.h"

#include "model/record.h"
#include "weir/log.h"

#include <stdio.h>

/* Writes a log of about `rows` rows to an empty file, and returns its transcript. */
char *transcript_generate(uint64_t seed, size_t rows, int fd);
/* The same with no trailer. */
char *transcript_generate_plain(uint64_t seed, size_t rows, int fd);

/* NULL if any part of the log is refused. Only the Darshan part need be there. */
char *transcript_read(const char *path, struct weir_error *error);

/* The length of the Darshan part of a sound log. */
size_t darshan_length(const char *path);

/* The lines of a transcript. Its job comes first, then each module's records and detail. */
void transcribe_job(FILE *out, const char *command, int64_t uid, int64_t job_id, int64_t ranks,
                    struct timespec start, struct timespec end);
void transcribe_row(FILE *out, const struct weir_record *record, int64_t process, const char *name);
void transcribe_bins(FILE *out, const int64_t *bins, size_t count);
void transcribe_event(FILE *out, const struct weir_trace_event *event);

/* What a log cannot tell because of what wrote it. The summary and the tables share these notes. */
#pragma once

#include "analysis/prose.h"
#include "weir/log.h"

/* The format's version in hundredths: 206, 341. Of a converted or merged log, its oldest input's.
 */
int weir_origin_format(const struct weir_log *log);

/* A count in the metadata, or WEIR_UNKNOWN. */
int64_t weir_origin_number(const struct weir_log *log, const char *key);

/* As weir_log_trailer, but one that only carries the counts of 2.x logs is none. */
enum weir_trailer_state weir_origin_trailer(const struct weir_log *log);

/* Whether records of rank -1 have rows of detail. In a merge of jobs they are all Darshan's. */
bool weir_origin_details_shared(const struct weir_log *log);

static inline bool weir_origin_is_version2(const struct weir_log *log)
{
    return weir_origin_format(log) < 300;
}

/* Such a log's run time is too long by up to WEIR_CLOCK_SLACK seconds. */
static inline bool weir_origin_has_whole_seconds(const struct weir_log *log)
{
    return weir_origin_format(log) < 341;
}

enum { WEIR_CLOCK_SLACK = 2 };

/* Whether it is what Darshan leaves of a process that never shut down, or a merge of such that
 * lacks some ranks. */
bool weir_origin_is_leftover(const struct weir_log *log);

/* Records that are missing: those of a leftover log, of partial modules and of unknown ones. */
void weir_origin_note_gaps(const struct weir_log *log, struct weir_prose *prose);

/* What Darshan 2.x did not record of files, and the known faults of the release. */
void weir_origin_note_release(const struct weir_log *log, struct weir_prose *prose);

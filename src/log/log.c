/* Opening and closing a log, and the facts about its job. */
#include "log/layout.h"
#include "log/reader.h"

#include <stdlib.h>
#include <string.h>

bool weir_log_find_order(struct weir_log *log, const void *start)
{
    const char *magic = (const char *)start + offsetof(struct weir_darshan_header, magic);
    log->is_swapped = weir_word_at(magic, true) == WEIR_DARSHAN_MAGIC;
    return weir_word_at(magic, log->is_swapped) == WEIR_DARSHAN_MAGIC;
}

bool weir_log_add_section(struct weir_log *log, struct weir_section section,
                          struct weir_error *error)
{
    struct weir_section *place = weir_vector_add(&log->sections, 1);
    if (!place)
        return weir_source_no_memory(&log->source, error);
    *place = section;
    place->log = log;
    return true;
}

/* Whatever is not a Darshan 3 log is tried as a 2.x one, which words the refusal. */
static bool read_darshan(struct weir_log *log, struct weir_error *error)
{
    uint8_t start[16] = {0};
    size_t size = log->source.size < sizeof start ? log->source.size : sizeof start;
    if (!size)
        return weir_fail(error, "%s: the file is empty", log->source.path);
    if (!weir_source_read(&log->source, 0, size, start, error))
        return false;
    if (start[0] != '2' && weir_log_find_order(log, start))
        return weir_darshan_read(log, error);
    log->compression = weir_stream_starts(WEIR_GZIP, start)    ? WEIR_GZIP
                       : weir_stream_starts(WEIR_BZIP2, start) ? WEIR_BZIP2
                                                               : WEIR_UNCOMPRESSED;
    return weir_version2_read(log, error);
}

static bool read_log(struct weir_log *log, struct weir_error *error)
{
    log->trailer.source = &log->source;
    /* Offset 0 is empty text, which is what a name is until it is set. */
    weir_log_keep(log, "", 0);
    if (!weir_log_check_texts(log, error) || !read_darshan(log, error) ||
        !weir_log_check_texts(log, error))
        return false;
    if (log->edition && weir_log_find_metadata(log, WEIR_TRAILER_KEY))
        log->trailer_state =
            log->darshan_length < log->source.size ? WEIR_TRAILER_PRESENT : WEIR_TRAILER_LOST;
    if (log->trailer_state == WEIR_TRAILER_PRESENT && !weir_trailer_read(log, error))
        return false;
    weir_log_sort_mounts(log);
    return weir_log_check_texts(log, error);
}

struct weir_log *weir_log_open(const char *path, struct weir_error *error)
{
    struct weir_log *log = calloc(1, sizeof *log);
    if (!log)
        weir_fail_errno(error, "%s", path);
    else if (weir_source_open(&log->source, path, error) && read_log(log, error))
        return log;
    weir_log_close(log);
    return NULL;
}

void weir_log_close(struct weir_log *log)
{
    if (!log)
        return;
    weir_source_close(&log->source);
    weir_trailer_close(&log->trailer);
    weir_index_free(&log->ids);
    free(log->texts.items);
    free(log->metadata.items);
    free(log->mounts.items);
    free(log->names.items);
    free(log->name_mounts.items);
    free(log->sections.items);
    free(log);
}

bool weir_log_verify(const struct weir_log *log, struct weir_error *error)
{
    if (log->trailer_state == WEIR_TRAILER_LOST)
        return weir_fail(error,
                         "%s: the trailer is lost, and with it the processes and per-rank detail: "
                         "the log was cut short, or rewritten by a Darshan tool",
                         log->source.path);
    for (size_t i = 0; i < log->sections.count; i++)
        if (log->sections.items[i].is_newer)
            return weir_section_refuse(&log->sections.items[i], error);
    return weir_trailer_verify(&log->trailer, error);
}

enum weir_trailer_state weir_log_trailer(const struct weir_log *log)
{
    return log->trailer_state;
}

const char *weir_log_version(const struct weir_log *log)
{
    return log->version;
}

const char *weir_log_compression(const struct weir_log *log)
{
    return weir_compression_name(log->compression);
}

uint64_t weir_log_job_size(const struct weir_log *log)
{
    return log->job.length;
}

uint64_t weir_log_names_size(const struct weir_log *log)
{
    return log->name_table.length;
}

int64_t weir_log_uid(const struct weir_log *log)
{
    return log->uid;
}

int64_t weir_log_job_id(const struct weir_log *log)
{
    return log->job_id;
}

int64_t weir_log_ranks(const struct weir_log *log)
{
    return log->ranks;
}

struct timespec weir_log_start(const struct weir_log *log)
{
    return log->start;
}

struct timespec weir_log_end(const struct weir_log *log)
{
    return log->end;
}

double weir_log_run_time(const struct weir_log *log)
{
    if (log->end.tv_sec == 0)
        return WEIR_UNKNOWN;
    /* With whole seconds, the first and the last both count. */
    bool is_coarse = !log->edition || !log->edition->is_wide;
    return (double)(log->end.tv_sec - log->start.tv_sec + is_coarse) +
           (double)(log->end.tv_nsec - log->start.tv_nsec) / 1e9;
}

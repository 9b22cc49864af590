/* Opening and closing a log, and the facts about its job and sections. */
#include "log/reader.h"

#include <stdlib.h>
#include <string.h>

static bool has_memory(const struct weir_log *log, struct weir_error *error)
{
    return !log->texts.failed || weir_source_no_memory(&log->source, error);
}

static bool read_log(struct weir_log *log, struct weir_error *error)
{
    log->trailer.source = &log->source;
    /* Offset 0 is empty text, which is what a name is until it is set. */
    weir_log_keep(log, "", 0);
    if (!has_memory(log, error) || !weir_darshan_read(log, error) || !has_memory(log, error))
        return false;
    if (weir_log_find_metadata(log, WEIR_TRAILER_KEY))
        log->trailer_state =
            log->darshan_length < log->source.size ? WEIR_TRAILER_PRESENT : WEIR_TRAILER_LOST;
    if (log->trailer_state == WEIR_TRAILER_PRESENT && !weir_trailer_read(log, error))
        return false;
    weir_log_sort_mounts(log);
    return has_memory(log, error);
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
    return log->compression;
}

uint64_t weir_log_job_size(const struct weir_log *log)
{
    return log->job_size;
}

uint64_t weir_log_names_size(const struct weir_log *log)
{
    return log->names_size;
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
    return (double)(log->end.tv_sec - log->start.tv_sec) +
           (double)(log->end.tv_nsec - log->start.tv_nsec) / 1e9;
}

const struct weir_section *weir_log_section(const struct weir_log *log, size_t index)
{
    return index < log->sections.count ? &log->sections.items[index] : NULL;
}

const struct weir_section *weir_log_find_section(const struct weir_log *log,
                                                 const char *module_name)
{
    for (size_t i = 0; i < log->sections.count; i++)
        if (strcmp(log->sections.items[i].name, module_name) == 0)
            return &log->sections.items[i];
    return NULL;
}

const char *weir_section_name(const struct weir_section *section)
{
    return section->name;
}

const struct weir_module *weir_section_module(const struct weir_section *section)
{
    return section->module;
}

int weir_section_slot(const struct weir_section *section)
{
    return section->slot;
}

uint32_t weir_section_version(const struct weir_section *section)
{
    return section->version;
}

uint64_t weir_section_size(const struct weir_section *section)
{
    return section->extent.length;
}

bool weir_section_is_partial(const struct weir_section *section)
{
    return section->is_partial;
}

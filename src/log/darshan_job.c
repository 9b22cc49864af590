/* Reads the job and the names of a Darshan 3 log. */
#include "log/layout.h"
#include "log/reader.h"

#include <stdlib.h>

enum { LARGEST_JOB = 64 << 10, LONGEST_NAME = 64 << 10, METADATA = 1024 };

bool weir_log_check_job(const struct weir_log *log, struct weir_error *error)
{
    enum { NANOSECONDS = 1000000000 };
    bool is_possible = log->ranks >= 1 && log->ranks <= INT32_MAX;
    for (int i = 0; i < 2; i++) {
        const struct timespec *time = i ? &log->end : &log->start;
        is_possible &= time->tv_sec >= 0 && time->tv_sec < 1LL << 40 && time->tv_nsec >= 0 &&
                       time->tv_nsec < NANOSECONDS;
    }
    return is_possible ||
           weir_source_damaged(&log->source, "the job", "impossible times or ranks", error);
}

static void parse_text(struct weir_log *log, char *text)
{
    const char *command = strsep(&text, "\n");
    log->command = weir_log_keep(log, command, strlen(command));
    while (text) {
        char *path = strsep(&text, "\n");
        const char *type = strsep(&path, "\t");
        if (path)
            weir_log_add_mount(log, path, type);
    }
}

static int64_t take_word(const struct weir_log *log, uint8_t **place)
{
    *place += sizeof(int64_t);
    return weir_word_at(*place - sizeof(int64_t), log->is_swapped);
}

static struct timespec take_time(const struct weir_log *log, uint8_t **place)
{
    time_t seconds = take_word(log, place);
    return (struct timespec){seconds, log->edition->is_wide ? take_word(log, place) : 0};
}

static bool read_job(struct weir_log *log, struct weir_region *region, struct weir_bytes *raw,
                     struct weir_error *error)
{
    if (!weir_region_take(region, LARGEST_JOB + 1, false, raw, error))
        return false;
    if (raw->count < (log->edition->is_wide ? 7 : 5) * sizeof(int64_t) + METADATA)
        return weir_region_damaged(region, "it is too short", error);
    if (raw->count > LARGEST_JOB)
        return weir_fail(error, "%s: the job is larger than the limit of 64 KiB", log->source.path);
    /* The job is one stream. If the header gives it no end, a second is a region that was lost. */
    if (!log->name_table.offset && weir_region_streams(region) > 1)
        return weir_source_damaged(&log->source, "the header", "it leaves out a region", error);
    /* Some releases of Darshan leave off the text's NUL. */
    if (!weir_bytes_extend(raw, 1))
        return weir_source_no_memory(&log->source, error);
    uint8_t *place = raw->items;
    log->uid = take_word(log, &place);
    log->start = take_time(log, &place);
    log->end = take_time(log, &place);
    log->ranks = take_word(log, &place);
    log->job_id = take_word(log, &place);
    place[METADATA - 1] = '\0';
    weir_log_add_metadata(log, (char *)place);
    parse_text(log, (char *)place + METADATA);
    return weir_log_check_job(log, error);
}

static bool read_name(const struct weir_log *log, struct weir_region *region,
                      struct weir_bytes *name, struct weir_error *error)
{
    bool is_counted = log->edition->has_counted_names;
    uint32_t length = LONGEST_NAME;
    name->count = 0;
    if (is_counted && !weir_region_read(region, sizeof length, &length, error))
        return false;
    length = is_counted ? weir_half_at(&length, log->is_swapped) : length;
    if (length <= LONGEST_NAME && !weir_region_take(region, length, !is_counted, name, error))
        return false;
    bool is_whole =
        is_counted ? name->count == length : name->count && !name->items[name->count - 1];
    if (!is_whole)
        return weir_region_damaged(region, "a name is cut short, or over the limit of 64 KiB",
                                   error);
    return weir_bytes_extend(name, 1) || weir_source_no_memory(&log->source, error);
}

/* Each rank lists the names that it used, so most are repeats. */
static bool read_names(struct weir_log *log, struct weir_region *region, struct weir_bytes *name,
                       struct weir_error *error)
{
    uint64_t id;
    enum weir_step step;
    while ((step = weir_region_next(region, sizeof id, &id, error)) == WEIR_STEP_ROW)
        if (!read_name(log, region, name, error) ||
            !weir_log_offer_name(log, (uint64_t)weir_word_at(&id, log->is_swapped),
                                 (char *)name->items, error))
            return false;
    return step == WEIR_STEP_END;
}

typedef bool part_reader(struct weir_log *log, struct weir_region *region,
                         struct weir_bytes *scratch, struct weir_error *error);

static bool read_part(struct weir_log *log, struct weir_extent extent, const char *part,
                      part_reader *read, struct weir_error *error)
{
    struct weir_bytes scratch = {0};
    struct weir_region *region =
        weir_region_open(&log->source, extent, log->compression, part, error);
    bool is_read = region && read(log, region, &scratch, error);
    weir_region_close(region);
    free(scratch.items);
    return is_read;
}

bool weir_darshan_read(struct weir_log *log, struct weir_error *error)
{
    return weir_darshan_map(log, error) && read_part(log, log->job, "the job", read_job, error) &&
           weir_darshan_check_versions(log, error) &&
           read_part(log, log->name_table, "the name table", read_names, error);
}

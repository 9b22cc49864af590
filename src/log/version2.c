/* Opens a Darshan 2.x log: one compressed stream of a job and then records. Only the records tell
 * which modules and names it has, so opening reads them all. */
#include "log/layout.h"
#include "log/reader.h"

#include <ctype.h>
#include <stdlib.h>

enum { WORDS_AT = 16, METADATA_AT = 56, LARGE_JOB = 4096, SMALL_JOB = 1024, SUFFIX = 16 };

struct opening {
    struct weir_log *log;
    struct weir_region *region;
    uint32_t version;
    WEIR_VECTOR(int64_t) keys; /* of each mount */
    bool has_records[WEIR_MODULES];
};

static void parse_text(struct opening *opening, char *text)
{
    struct weir_log *log = opening->log;
    const char *command = strsep(&text, "\n");
    log->command = weir_log_keep(log, command, strlen(command));
    while (text) {
        char *path = strsep(&text, "\n");
        const char *key = strsep(&path, "\t"), *type = strsep(&path, "\t");
        int64_t *kept = path ? weir_vector_add(&opening->keys, 1) : NULL;
        log->texts.failed |= path && !kept;
        if (kept) {
            *kept = strtoll(key, NULL, 10);
            weir_log_add_mount(log, path, type);
        }
    }
}

static bool is_version_2(const char *text)
{
    return strncmp(text, "2.0", 3) == 0 && text[3] >= '0' && text[3] <= '6' && !text[4];
}

static bool identify(struct opening *opening, const char *start, struct weir_error *error)
{
    struct weir_log *log = opening->log;
    const char *path = log->source.path;
    if (start[0] == '1' && start[1] == '.' && isdigit((unsigned char)start[2]))
        return weir_fail(error, "%s: a Darshan %.4s log; Weir reads version 2.00 and later", path,
                         start);
    if (!weir_log_find_order(log, start))
        return weir_fail(error, "%s: not a Weir or Darshan log", path);
    if (start[0] == '3')
        return weir_fail(error, "%s: a log that was compressed again; decompress it first", path);
    if (!is_version_2(start))
        return weir_fail(error, "%s: Darshan log version %.8s is unknown to this release of Weir",
                         path, start);
    memcpy(log->version, start, strlen(start));
    opening->version = WEIR_VERSION_2 + (uint32_t)(start[3] - '0');
    return true;
}

/* Conversion changed a log's layout, but not what its counters mean. */
static void recall_version(struct opening *opening)
{
    const char *first = weir_log_find_metadata(opening->log, "prev_ver");
    if (first && strcmp(first, opening->log->version) < 0)
        opening->version = WEIR_VERSION_2 + (is_version_2(first) ? (uint32_t)(first[3] - '0') : 0);
}

static bool read_job(struct opening *opening, struct weir_error *error)
{
    struct weir_log *log = opening->log;
    char job[LARGE_JOB + 1] = {0};
    struct weir_bytes start = {0};
    bool is_read = weir_region_take(opening->region, WORDS_AT, false, &start, error);
    if (start.count)
        memcpy(job, start.items, start.count);
    free(start.items);
    if (!is_read || !identify(opening, job, error))
        return false;
    bool is_large = opening->version >= WEIR_VERSION_2 + 4;
    size_t metadata = is_large ? 1024 : opening->version > WEIR_VERSION_2 ? 64 : 0;
    log->job.length = is_large ? LARGE_JOB : SMALL_JOB;
    if (!weir_region_read(opening->region, log->job.length - WORDS_AT, job + WORDS_AT, error))
        return false;
    int64_t *fields[] = {&log->uid, &log->start.tv_sec, &log->end.tv_sec, &log->ranks,
                         &log->job_id};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = weir_word_at(job + WORDS_AT + i * sizeof(int64_t), log->is_swapped);
    parse_text(opening, job + METADATA_AT + metadata);
    job[METADATA_AT + metadata] = '\0';
    weir_log_add_metadata(log, job + METADATA_AT);
    recall_version(opening);
    return weir_log_check_job(log, error);
}

/* A record names its mount by a key, since it has only the end of its path. */
static bool add_name(struct opening *opening, const uint8_t *record, int64_t key,
                     struct weir_error *error)
{
    struct weir_log *log = opening->log;
    uint64_t id = (uint64_t)weir_word_at(record, log->is_swapped);
    char name[sizeof "..." + SUFFIX] = "...";
    memcpy(name + strlen("..."), record + sizeof(struct weir_darshan_base), SUFFIX);
    if (!weir_log_offer_name(log, id, id ? name : "<FILES PAST THE FIRST 1024>", error))
        return false;
    if (log->name_mounts.count == log->names.count)
        return true;
    size_t *mount = weir_vector_add(&log->name_mounts, 1);
    for (size_t i = 0; mount && i < opening->keys.count && i < log->mounts.count; i++)
        *mount = opening->keys.items[i] == key ? log->mounts.items[i].key : *mount;
    return mount || weir_source_no_memory(&log->source, error);
}

static bool survey(struct opening *opening, struct weir_error *error)
{
    const struct weir_record_layout *own =
        weir_layout_find(&weir_modules[WEIR_V2], opening->version);
    uint8_t record[sizeof(struct weir_darshan_base) + WEIR_LARGEST_LAYOUT];
    const uint8_t *words = record + sizeof(struct weir_darshan_base);
    union weir_value values[WEIR_MOST_COUNTERS];
    enum weir_step step;
    while ((step = weir_region_next(opening->region, sizeof(struct weir_darshan_base) + own->size,
                                    record, error)) == WEIR_STEP_ROW) {
        for (int i = 0; i < WEIR_MODULES; i++) {
            const struct weir_record_layout *layout =
                opening->has_records[i] ? NULL
                                        : weir_layout_find(&weir_modules[i], opening->version);
            if (layout)
                opening->has_records[i] =
                    weir_layout_decode(layout, words, opening->log->is_swapped, values, NULL);
        }
        weir_layout_decode(own, words, opening->log->is_swapped, values, NULL);
        if (!add_name(opening, record, values[V2_DEVICE].integer, error))
            return false;
    }
    return step == WEIR_STEP_END;
}

static bool add_sections(const struct opening *opening, struct weir_error *error)
{
    for (const struct weir_module *each = weir_modules; each < weir_modules + WEIR_MODULES;
         each++) {
        struct weir_section section = {
            .name = each->name,
            .module = each,
            .layout = weir_layout_find(each, opening->version),
            .slot = each->slot,
            .version = opening->version,
            .extent.length = opening->log->source.size,
        };
        if (opening->has_records[each->id] && !weir_log_add_section(opening->log, section, error))
            return false;
    }
    return true;
}

bool weir_version2_read(struct weir_log *log, struct weir_error *error)
{
    struct weir_extent whole = {0, log->source.size};
    struct opening opening = {
        log, .region = weir_region_open(&log->source, whole, log->compression, "the log", error)};
    log->darshan_length = whole.length;
    bool is_read = opening.region && read_job(&opening, error) && survey(&opening, error) &&
                   add_sections(&opening, error);
    weir_region_close(opening.region);
    free(opening.keys.items);
    return is_read;
}

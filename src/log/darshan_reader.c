/* Reads the header, job and names of a Darshan 3.41 log. */
#include "log/reader.h"
#include "log/region.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_JOB = 64 << 10, NANOSECONDS = 1000000000 };

static const char *const slot_names[WEIR_DARSHAN_SLOTS] = {
    "NULL",        "POSIX", "MPI-IO", "H5F",     "H5D",       "PNETCDF_FILE",
    "PNETCDF_VAR", "BG/Q",  "LUSTRE", "STDIO",   "DXT_POSIX", "DXT_MPIIO",
    "MDHIM",       "APXC",  "APMPI",  "HEATMAP", "DFS",       "DAOS",
};

static bool read_header(const struct weir_source *source, struct weir_darshan_header *header,
                        struct weir_error *error)
{
    size_t size = source->size < sizeof *header ? source->size : sizeof *header;
    if (!weir_source_read(source, 0, size, header, error))
        return false;
    bool is_swapped = header->magic == (int64_t)__builtin_bswap64(WEIR_DARSHAN_MAGIC);
    if (header->magic != WEIR_DARSHAN_MAGIC && !is_swapped)
        return weir_fail(error, "%s: %s", source->path,
                         size ? "not a Weir or Darshan 3 log" : "the file is empty");
    if (strncmp(header->version, WEIR_DARSHAN_VERSION, sizeof header->version) != 0)
        return weir_fail(error, "%s: cannot read Darshan log version %.8s, only %s", source->path,
                         header->version, WEIR_DARSHAN_VERSION);
    if (is_swapped || header->compression != WEIR_DARSHAN_ZLIB)
        return weir_fail(error, "%s: can read only little-endian logs compressed with zlib",
                         source->path);
    return weir_source_read(source, size, sizeof *header - size, (char *)header + size, error);
}

static bool add_section(struct weir_log *log, const struct weir_darshan_header *header, int slot,
                        struct weir_error *error)
{
    struct weir_section *section = weir_vector_add(&log->sections, 1);
    if (!section)
        return weir_source_no_memory(&log->source, error);
    *section = (struct weir_section){
        .log = log,
        .name = slot_names[slot] ? slot_names[slot] : WEIR_UNKNOWN_MODULE,
        .slot = slot,
        .version = header->module_versions[slot],
        .is_partial = header->partial >> slot & 1,
        .extent = header->modules[slot],
    };
    for (int i = 0; i < WEIR_MODULES; i++)
        if (weir_modules[i].slot == slot)
            section->module = &weir_modules[i];
    if (section->module && section->extent.length &&
        section->version != (uint32_t)section->module->version)
        return weir_fail(error, "%s: cannot read %s records of version %u", log->source.path,
                         section->name, section->version);
    return true;
}

/* The header has no checksum, but regions lie end to end, so a changed offset or length shows. */
static bool claim(struct weir_log *log, struct weir_extent extent, struct weir_error *error)
{
    if (extent.length && extent.offset != log->darshan_length)
        return weir_source_damaged(&log->source, "the header", "its regions do not meet", error);
    if (extent.length > log->source.size - log->darshan_length)
        return weir_fail(error, "%s: the log is cut short", log->source.path);
    log->darshan_length += extent.length;
    return true;
}

/* Other bytes may follow the regions, but an empty slot that points at them has lost its length. */
static bool check_end(const struct weir_log *log, const struct weir_darshan_header *header,
                      struct weir_error *error)
{
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS && log->darshan_length < log->source.size; slot++)
        if (header->module_versions[slot] && header->modules[slot].offset == log->darshan_length)
            return weir_source_damaged(&log->source, "the header", "a region has no length", error);
    return true;
}

/* The job has no entry in the header. It runs to the first region that has an offset. */
static uint64_t job_end(const struct weir_darshan_header *header, uint64_t file_size)
{
    uint64_t end = header->names.offset;
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS && !end; slot++)
        end = header->modules[slot].offset;
    return end ? end : file_size;
}

static bool map_regions(struct weir_log *log, const struct weir_darshan_header *header,
                        struct weir_error *error)
{
    uint64_t end = job_end(header, log->source.size);
    if (end <= sizeof *header)
        return weir_source_damaged(&log->source, "the header", "it has no job", error);
    log->darshan_length = sizeof *header;
    log->job_size = end - sizeof *header;
    log->names_size = header->names.length;
    if (!claim(log, (struct weir_extent){sizeof *header, log->job_size}, error) ||
        !claim(log, header->names, error))
        return false;
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS; slot++) {
        /* darshan-merge sets the partial bit of slot 0 on all it writes, meaning nothing. */
        bool is_listed = header->modules[slot].length || (slot > 0 && header->partial >> slot & 1);
        if (is_listed &&
            !(claim(log, header->modules[slot], error) && add_section(log, header, slot, error)))
            return false;
    }
    return check_end(log, header, error);
}

static void parse_job_text(struct weir_log *log, char *text)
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

static bool is_time(int64_t seconds, int64_t nanoseconds)
{
    return seconds >= 0 && nanoseconds >= 0 && nanoseconds < NANOSECONDS;
}

static bool parse_job(struct weir_log *log, struct weir_bytes *raw, struct weir_error *error)
{
    size_t fixed = offsetof(struct weir_darshan_job, text);
    if (raw->count < fixed)
        return weir_source_damaged(&log->source, "the job", "it is too short", error);
    /* Some releases of Darshan leave off the text's NUL. */
    if (!weir_bytes_extend(raw, 1))
        return weir_source_no_memory(&log->source, error);
    struct weir_darshan_job job;
    memcpy(&job, raw->items, fixed);
    if (job.ranks < 1 || !is_time(job.start_seconds, job.start_nanoseconds) ||
        !is_time(job.end_seconds, job.end_nanoseconds))
        return weir_source_damaged(&log->source, "the job", "impossible times or ranks", error);
    log->uid = job.uid;
    log->job_id = job.job_id;
    log->ranks = job.ranks;
    log->start = (struct timespec){job.start_seconds, job.start_nanoseconds};
    log->end = (struct timespec){job.end_seconds, job.end_nanoseconds};
    job.metadata[sizeof job.metadata - 1] = '\0';
    weir_log_add_metadata(log, job.metadata);
    parse_job_text(log, (char *)raw->items + fixed);
    return true;
}

static bool read_job(struct weir_log *log, struct weir_error *error)
{
    struct weir_bytes raw = {0};
    struct weir_extent extent = {sizeof(struct weir_darshan_header), log->job_size};
    bool is_read = weir_region_load(&log->source, extent, "the job", LARGEST_JOB, &raw, error) &&
                   parse_job(log, &raw, error);
    free(raw.items);
    return is_read;
}

/* The raw region itself becomes the store of the names. */
static bool read_names(struct weir_log *log, struct weir_extent extent, struct weir_error *error)
{
    static const char part[] = "the name table";
    size_t start = log->texts.count;
    if (!weir_region_load(&log->source, extent, part, WEIR_LARGEST_TEXTS, &log->texts, error))
        return false;
    const char *texts = (const char *)log->texts.items;
    for (struct weir_scan scan = {log->texts.items + start, log->texts.count - start, false};
         scan.left;) {
        uint64_t id = weir_scan_word(&scan);
        const char *name = weir_scan_text(&scan);
        if (scan.failed)
            return weir_source_damaged(&log->source, part, "its last name is cut short", error);
        size_t *place = weir_log_name_place(log, id);
        if (place && !texts[*place])
            *place = (size_t)(name - texts);
    }
    return true;
}

bool weir_darshan_read(struct weir_log *log, struct weir_error *error)
{
    struct weir_darshan_header header = {0};
    log->version = WEIR_DARSHAN_VERSION;
    log->compression = "ZLIB";
    return read_header(&log->source, &header, error) && map_regions(log, &header, error) &&
           read_job(log, error) && read_names(log, header.names, error);
}

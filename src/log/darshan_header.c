/* Reads the header of a Darshan 3 log, and finds its regions. */
#include "log/layout.h"
#include "log/reader.h"

#include <limits.h>

enum { OLD_SLOTS = 16, OLD_HEADER = 360 };

static const struct weir_edition editions[] = {
    {"3.00", 300, 310, .has_counted_names = true, .new_slots = 1 << 4 | 1 << 6, .slots = 13},
    {"3.10", 310, 320, .new_slots = 1 << 4 | 1 << 6, .slots = 13},
    {"3.20", 320, 321, .new_slots = 1 << 6, .slots = 16},
    {"3.21", 321, 341, .new_slots = 1 << 6, .slots = 16},
    {WEIR_DARSHAN_VERSION, 341, INT_MAX, .is_wide = true, .slots = WEIR_DARSHAN_SLOTS},
};

/* The slot that a module of an older header has in 3.41, or one that no module has. */
static int modern_slot(const struct weir_edition *edition, int stored)
{
    int slot = stored;
    for (int added = 0; added < 32; added++)
        slot += edition->new_slots >> added & 1 && added <= slot;
    return slot < edition->slots ? slot : WEIR_DARSHAN_SLOTS - OLD_SLOTS + stored;
}

static struct weir_extent extent_at(const struct weir_log *log, const uint8_t *place)
{
    return (struct weir_extent){(uint64_t)weir_word_at(place, log->is_swapped),
                                (uint64_t)weir_word_at(place + 8, log->is_swapped)};
}

static void decode(const struct weir_log *log, const uint8_t *stored,
                   struct weir_darshan_header *header)
{
    const struct weir_edition *edition = log->edition;
    int count = edition->is_wide ? WEIR_DARSHAN_SLOTS : OLD_SLOTS;
    const uint8_t *names = stored + (edition->is_wide ? 32 : 24), *extents = names + 16;
    const uint8_t *versions = extents + (ptrdiff_t)count * 16;
    uint64_t partial = edition->is_wide ? (uint64_t)weir_word_at(stored + 24, log->is_swapped)
                                        : weir_half_at(stored + 20, log->is_swapped);
    header->names = extent_at(log, names);
    for (ptrdiff_t i = 0; i < count; i++) {
        int slot = modern_slot(edition, (int)i);
        header->modules[slot] = extent_at(log, extents + i * 16);
        header->module_versions[slot] = weir_half_at(versions + i * 4, log->is_swapped);
        header->partial |= (partial >> i & 1) << slot;
    }
}

static bool read_header(struct weir_log *log, struct weir_darshan_header *header,
                        struct weir_error *error)
{
    const struct weir_source *source = &log->source;
    uint8_t stored[sizeof *header];
    if (!weir_source_read(source, 0, OLD_HEADER, stored, error))
        return false;
    for (size_t i = 0; i < sizeof editions / sizeof *editions; i++)
        if (strncmp((char *)stored, editions[i].version, sizeof header->version) == 0)
            log->edition = &editions[i];
    if (!log->edition)
        return weir_fail(error, "%s: Darshan log version %.8s is unknown to this release of Weir",
                         source->path, stored);
    if (stored[offsetof(struct weir_darshan_header, compression)] > WEIR_UNCOMPRESSED)
        return weir_source_damaged(source, "the header", "an unknown kind of compression", error);
    log->compression = stored[offsetof(struct weir_darshan_header, compression)];
    log->darshan_length = log->edition->is_wide ? sizeof stored : OLD_HEADER;
    memcpy(log->version, log->edition->version, sizeof log->version);
    if (!weir_source_read(source, OLD_HEADER, log->darshan_length - OLD_HEADER, stored + OLD_HEADER,
                          error))
        return false;
    decode(log, stored, header);
    return true;
}

/* A slot has a section for each module that lies in it, and for an unknown one. */
static bool add_sections(struct weir_log *log, const struct weir_darshan_header *header, int slot,
                         struct weir_error *error)
{
    struct weir_section section = {
        .name = WEIR_UNKNOWN_MODULE,
        .slot = slot < log->edition->slots ? slot : slot - (WEIR_DARSHAN_SLOTS - OLD_SLOTS),
        .version = header->module_versions[slot],
        .is_partial = header->partial >> slot & 1,
        .extent = header->modules[slot],
    };
    size_t before = log->sections.count;
    for (const struct weir_module *each = weir_modules; each < weir_modules + WEIR_MODULES;
         each++) {
        if (each->slot != slot)
            continue;
        section.name = each->name;
        section.module = each;
        section.layout = weir_layout_find(each, section.version);
        if (!weir_log_add_section(log, section, error))
            return false;
    }
    return log->sections.count > before || weir_log_add_section(log, section, error);
}

/* The header has no checksum, but regions lie end to end, so a changed offset or length shows. Only
 * the uncompressed log of a killed process has gaps. */
static bool claim(struct weir_log *log, struct weir_extent extent, struct weir_error *error)
{
    if (!extent.length)
        return true;
    if (log->compression != WEIR_UNCOMPRESSED && extent.offset != log->darshan_length)
        return weir_source_damaged(&log->source, "the header", "its regions do not meet", error);
    if (extent.offset > log->source.size || extent.length > log->source.size - extent.offset)
        return weir_fail(error, "%s: the log is cut short", log->source.path);
    if (extent.offset + extent.length > log->darshan_length)
        log->darshan_length = extent.offset + extent.length;
    return true;
}

static bool overlap(struct weir_extent a, struct weir_extent b)
{
    return a.length && b.length && a.offset < b.offset + b.length && b.offset < a.offset + a.length;
}

static bool check_slot(const struct weir_log *log, const struct weir_darshan_header *header,
                       int slot, struct weir_error *error)
{
    struct weir_extent extent = header->modules[slot];
    bool overlaps = overlap(extent, (struct weir_extent){0, log->job.offset + log->job.length}) ||
                    overlap(extent, header->names);
    for (int other = 0; other < slot && extent.length; other++)
        overlaps |= overlap(extent, header->modules[other]);
    return !overlaps ||
           weir_source_damaged(&log->source, "the header", "its regions overlap", error);
}

/* Other bytes may follow the regions, but a compressed stream is one that the header has lost. */
static bool check_end(const struct weir_log *log, struct weir_error *error)
{
    uint8_t next[WEIR_STREAM_MARK];
    if (log->source.size - log->darshan_length < sizeof next)
        return true;
    return weir_source_read(&log->source, log->darshan_length, sizeof next, next, error) &&
           (!weir_stream_starts(log->compression, next) ||
            weir_source_damaged(&log->source, "the header", "it leaves out a region", error));
}

/* The job has no entry in the header. It runs to the first region that has an offset. */
static uint64_t job_end(const struct weir_darshan_header *header, uint64_t file_size)
{
    uint64_t end = header->names.offset;
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS && !end; slot++)
        end = header->modules[slot].offset;
    return end ? end : file_size;
}

bool weir_darshan_map(struct weir_log *log, struct weir_error *error)
{
    struct weir_darshan_header header = {0};
    if (!read_header(log, &header, error))
        return false;
    uint64_t end = job_end(&header, log->source.size);
    if (end <= log->darshan_length)
        return weir_source_damaged(&log->source, "the header", "it has no job", error);
    log->job = (struct weir_extent){log->darshan_length, end - log->darshan_length};
    log->name_table = header.names;
    if (!claim(log, log->job, error) || !claim(log, header.names, error))
        return false;
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS; slot++) {
        /* darshan-merge sets the partial bit of slot 0 on all it writes, meaning nothing. */
        bool is_listed = header.modules[slot].length || (slot > 0 && header.partial >> slot & 1);
        if (is_listed &&
            !(claim(log, header.modules[slot], error) && add_sections(log, &header, slot, error)))
            return false;
    }
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS; slot++)
        if (!check_slot(log, &header, slot, error))
            return false;
    return check_end(log, error);
}

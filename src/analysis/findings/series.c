/* Groups records into series, in one pass and bounded memory. */
#include "analysis/findings/rule.h"
#include "analysis/pattern.h"
#include "analysis/scan.h"
#include "base/error.h"
#include "base/hash.h"
#include "model/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past MOST_TRACKED, each further record is taken for a file of its own, and a further rank's time
 * for an even share. */
enum { MOST_PATTERNS = 2048, MOST_GROUPS = 3072, MOST_TRACKED = 1 << 17 };

struct reach {
    int64_t extent[WEIR_DIRECTIONS], bytes;
    bool has_data;
};

struct reading {
    struct weir_inquiry *inquiry;
    struct weir_index file_numbers, load_numbers;
    WEIR_VECTOR(struct reach) files; /* by file and layer */
    WEIR_VECTOR(double) loads;       /* seconds, by series, layer and rank */
    WEIR_VECTOR(double) busiest;     /* the greatest of those, by series and layer */
};

static uint64_t key_of(const char *name, enum weir_grouping grouping)
{
    const char *slash = strrchr(name, '/');
    return grouping == WEIR_BY_PATTERN  ? weir_pattern_id(name)
           : grouping == WEIR_BY_FOLDER ? weir_record_id(name, slash ? (size_t)(slash - name) : 0)
                                        : 0;
}

/* The key of the series that a name is in, or that it would start. */
static uint64_t place(const struct weir_catalog *catalog, const char *name,
                      enum weir_grouping *grouping)
{
    static const size_t limits[] = {MOST_PATTERNS, MOST_GROUPS};
    for (*grouping = WEIR_BY_PATTERN; *grouping < WEIR_BY_NOTHING; ++*grouping) {
        uint64_t key = key_of(name, *grouping);
        if (catalog->each.count < limits[*grouping] ||
            weir_index_find(&catalog->numbers, key) != WEIR_ABSENT)
            return key;
    }
    return key_of(name, *grouping);
}

static const char *name_of(const struct weir_log *log, uint64_t id)
{
    const char *name = weir_log_find_name(log, id);
    return name ? name : "";
}

const struct weir_series *weir_series_of(const struct weir_inquiry *inquiry, uint64_t id)
{
    const struct weir_catalog *catalog = &inquiry->catalog;
    enum weir_grouping grouping;
    size_t number = weir_index_find(&catalog->numbers,
                                    place(catalog, name_of(inquiry->study->log, id), &grouping));
    return number == WEIR_ABSENT ? NULL : &catalog->each.items[number];
}

/* Up to the last slash in what both names begin with, within the first `most` bytes. */
static size_t shared_length(const char *name, const char *other, size_t most)
{
    size_t length = 0;
    for (size_t at = 0; at < most && name[at] && name[at] == other[at]; at++)
        length = name[at] == '/' ? at + 1 : length;
    return length;
}

static bool is_in_memory(const char *type)
{
    return type && (strcmp(type, "tmpfs") == 0 || strcmp(type, "ramfs") == 0);
}

static bool is_remote(const char *type)
{
    static const char *const types[] = {"lustre", "gpfs", "nfs",  "beegfs", "pvfs", "panfs", "ceph",
                                        "cifs",   "smb",  "weka", "dvs",    "fuse", "dwfs"};
    for (size_t i = 0; type && i < sizeof types / sizeof *types; i++)
        if (strncmp(type, types[i], strlen(types[i])) == 0)
            return true;
    return false;
}

/* Leaves in the record only what it adds to the other ranks' records of its file. */
static bool count_file(struct reading *reading, struct weir_series *series, enum weir_level level,
                       uint64_t id, struct weir_sums *record)
{
    uint64_t key = weir_hash_word(id) + level;
    struct reach untracked = {0}, *file = &untracked;
    bool is_new = true;
    if (reading->files.count < MOST_TRACKED ||
        weir_index_find(&reading->file_numbers, key) != WEIR_ABSENT)
        file = weir_index_item(&reading->file_numbers, &reading->files, key, &is_new);
    if (!file)
        return false;
    record->files = is_new;
    record->data_files = record->data_users && !file->has_data;
    file->has_data |= record->data_users > 0;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        int64_t reached = record->extent[way];
        record->extent[way] = reached > file->extent[way] ? reached - file->extent[way] : 0;
        file->extent[way] += record->extent[way];
        weir_add_count(&file->bytes, record->bytes[way]);
    }
    int64_t extent =
        file->extent[file->extent[WEIR_WRITE] > file->extent[WEIR_READ] ? WEIR_WRITE : WEIR_READ];
    if (level == WEIR_AT_POSIX && file->bytes > series->largest.bytes)
        series->largest = (struct weir_largest_file){id, file->bytes, extent};
    return true;
}

/* Under 1 where a rank's processes or threads worked side by side. */
static double overlap_of(const struct weir_study *study, int64_t rank)
{
    size_t number = weir_index_find(&study->ranks.numbers, (uint64_t)(rank < 0 ? 0 : rank));
    if (number == WEIR_ABSENT || !study->has_process_times)
        return 1;
    const struct weir_rank *found = &study->ranks.each.items[number];
    double summed = weir_stack_seconds(&found->stack), elapsed = weir_rank_seconds(study, found);
    return elapsed > 0 && elapsed < summed ? elapsed / summed : 1;
}

static bool count_wall(struct reading *reading, size_t number, enum weir_level level, int64_t rank,
                       double seconds)
{
    const struct weir_study *study = reading->inquiry->study;
    double *wall = &reading->inquiry->catalog.each.items[number].at[level].wall;
    size_t slot = number * WEIR_LEVELS_OF_SERIES + level;
    uint64_t key = weir_hash_word((uint64_t)rank) + slot;
    seconds *= overlap_of(study, rank);
    if (rank < 0 || study->summary.ranks <= 1) {
        *wall += seconds;
    } else if (reading->loads.count == MOST_TRACKED &&
               weir_index_find(&reading->load_numbers, key) == WEIR_ABSENT) {
        *wall += seconds / (double)study->summary.ranks;
    } else {
        double *load = weir_index_item(&reading->load_numbers, &reading->loads, key, NULL);
        double *busiest = &reading->busiest.items[slot];
        if (!load)
            return false;
        *load += seconds;
        *wall += fmax(*load - *busiest, 0);
        *busiest = fmax(*busiest, *load);
    }
    return true;
}

static bool take_record(enum weir_level level, uint64_t id, int64_t rank, struct weir_sums *record,
                        void *context, struct weir_error *error)
{
    struct reading *reading = context;
    const struct weir_study *study = reading->inquiry->study;
    struct weir_catalog *catalog = &reading->inquiry->catalog;
    unsigned marks = weir_marks_get(&study->marks, id);
    const char *name = name_of(study->log, id);
    /* Darshan has no marks, but names the standard streams. */
    if (marks & WEIR_MARK_LEFT_OUT || strncmp(name, "<STD", 4) == 0)
        return true;
    enum weir_grouping grouping;
    bool is_new;
    uint64_t key = place(catalog, name, &grouping);
    struct weir_series *series = weir_index_item(&catalog->numbers, &catalog->each, key, &is_new);
    if (!series || (is_new && !weir_vector_add(&reading->busiest, WEIR_LEVELS_OF_SERIES)))
        return weir_fail_memory(error);
    if (is_new) {
        const char *type = weir_log_mount_type(study->log, weir_log_find_mount(study->log, id));
        *series = (struct weir_series){.example = id,
                                       .grouping = grouping,
                                       .shared_length = SIZE_MAX,
                                       .is_remote = is_remote(type),
                                       .is_in_memory = is_in_memory(type),
                                       .rank = rank};
    }
    if (!count_file(reading, series, level, id, record))
        return weir_fail_memory(error);
    series->has_many_names |= id != series->example;
    if (id != series->example)
        series->shared_length =
            shared_length(name, name_of(study->log, series->example), series->shared_length);
    series->marks |= marks;
    if (rank != series->rank || rank < 0 || !study->summary.has_ranks)
        series->rank = WEIR_UNKNOWN;
    weir_sums_add(&series->at[level], record);
    return count_wall(reading, (size_t)(series - catalog->each.items), level, rank, record->wall) ||
           weir_fail_memory(error);
}

bool weir_catalog_read(struct weir_inquiry *inquiry, struct weir_error *error)
{
    const struct weir_study *study = inquiry->study;
    /* Formatting is no part of the time in I/O. */
    if (!weir_inquiry_matters(inquiry, weir_inquiry_io_seconds(inquiry)) &&
        !weir_scan_module(study->log, "TEXT"))
        return true;
    struct reading reading = {.inquiry = inquiry};
    bool is_read = weir_sums_visit(study->log, take_record, &reading, error);
    weir_index_free(&reading.file_numbers);
    weir_index_free(&reading.load_numbers);
    free(reading.files.items);
    free(reading.loads.items);
    free(reading.busiest.items);
    return is_read;
}

void weir_catalog_free(struct weir_catalog *catalog)
{
    weir_index_free(&catalog->numbers);
    free(catalog->each.items);
}

/* Reads the records of Darshan's modules: a base, the fields of a layout, and for some a tail. */
#include "log/cursor.h"

enum { MOST_WORDS = 1 << 20 };

static bool read_fields(struct weir_cursor *cursor, bool *has_sign, struct weir_error *error)
{
    const struct weir_section *section = cursor->section;
    const struct weir_record_layout *layout = section->layout;
    if (layout->is_plain && !section->log->is_swapped)
        return weir_region_read(cursor->region, layout->size, weir_cursor_row(cursor), error);
    uint8_t stored[WEIR_LARGEST_LAYOUT];
    if (!weir_region_read(cursor->region, layout->size, stored, error))
        return false;
    *has_sign = weir_layout_decode(layout, stored, section->log->is_swapped,
                                   weir_cursor_row(cursor), cursor->texts);
    if (section->version >= WEIR_VERSION_2 && section->module->id == WEIR_POSIX) {
        /* The one mode is that of the layer which opened the file last. */
        union weir_value mpiio[MPIIO_COUNTERS];
        if (weir_layout_decode(weir_layout_find(&weir_modules[WEIR_MPIIO], section->version),
                               stored, section->log->is_swapped, mpiio, NULL))
            weir_cursor_row(cursor)[POSIX_MODE].integer = WEIR_UNKNOWN;
    }
    return true;
}

bool weir_darshan_fields(struct weir_cursor *cursor, struct weir_error *error)
{
    return read_fields(cursor, &(bool){false}, error);
}

bool weir_darshan_words(struct weir_cursor *cursor, int64_t count, struct weir_error *error)
{
    if (count < 0 || count > MOST_WORDS)
        return weir_region_damaged(cursor->region, "a record has an impossible length", error);
    int64_t *words = weir_vector_add(&cursor->words, (size_t)count);
    if (!words)
        return weir_source_no_memory(&cursor->section->log->source, error);
    return weir_region_read(cursor->region, (size_t)count * sizeof *words, words, error);
}

static bool read_numbers(struct weir_cursor *cursor, int64_t count, struct weir_error *error)
{
    size_t first = cursor->words.count;
    if (!weir_darshan_words(cursor, count, error))
        return false;
    for (size_t i = first; i < cursor->words.count && cursor->section->log->is_swapped; i++)
        cursor->words.items[i] = weir_word_at(&cursor->words.items[i], true);
    return true;
}

/* Some releases give ranks one bin more or less. Bytes in a surplus bin go to the one before. */
static bool read_bins(struct weir_cursor *cursor, int64_t stored, int64_t wanted,
                      struct weir_list *list, struct weir_error *error)
{
    *list = (struct weir_list){cursor->words.count, (size_t)wanted};
    if (!read_numbers(cursor, stored, error))
        return false;
    int64_t *bins = cursor->words.items + list->first;
    if (stored > wanted)
        __builtin_add_overflow(bins[wanted - 1], bins[wanted], &bins[wanted - 1]);
    return stored >= wanted || weir_vector_add(&cursor->words, 1) ||
           weir_source_no_memory(&cursor->section->log->source, error);
}

static bool read_heat(struct weir_cursor *cursor, struct weir_error *error)
{
    if (!weir_darshan_fields(cursor, error) || !read_numbers(cursor, 3, error))
        return false;
    struct weir_darshan_heat *first = &cursor->first_heat;
    struct weir_darshan_heat heat = {weir_cursor_row(cursor)->real, cursor->words.items[0], {0}};
    if (heat.bin_count < 0 || heat.bin_count > WEIR_DARSHAN_MOST_BINS)
        return weir_region_damaged(cursor->region, "an impossible number of bins", error);
    if (!first->bin_count)
        *first = heat;
    bool is_off_by_one =
        heat.bin_width == first->bin_width &&
        (heat.bin_count == first->bin_count + 1 || heat.bin_count + 1 == first->bin_count);
    int64_t wanted = is_off_by_one ? first->bin_count : heat.bin_count;
    return read_bins(cursor, heat.bin_count, wanted, &cursor->lists[WEIR_WRITE], error) &&
           read_bins(cursor, heat.bin_count, wanted, &cursor->lists[WEIR_READ], error);
}

static bool read_servers(struct weir_cursor *cursor, struct weir_error *error)
{
    if (!weir_darshan_fields(cursor, error))
        return false;
    int64_t count = weir_cursor_row(cursor)[MDHIM_SERVERS].integer;
    cursor->lists[0].count = count > 0 ? (size_t)count : 0;
    return read_numbers(cursor, count > 1 ? count : 1, error);
}

static bool read_trace(struct weir_cursor *cursor, struct weir_error *error)
{
    if (!weir_darshan_fields(cursor, error))
        return false;
    cursor->events[WEIR_WRITE] = weir_cursor_row(cursor)[DXT_POSIX_WRITE_COUNT].integer;
    cursor->events[WEIR_READ] = weir_cursor_row(cursor)[DXT_POSIX_READ_COUNT].integer;
    return (uint64_t)(cursor->events[WEIR_WRITE] | cursor->events[WEIR_READ]) < 1ULL << 48 ||
           weir_region_damaged(cursor->region, "a trace has an impossible length", error);
}

static size_t event_size(const struct weir_cursor *cursor)
{
    return (cursor->section->layout->traits & WEIR_TRAIT_THREADS ? 5 : 4) * sizeof(int64_t);
}

bool weir_darshan_events(struct weir_cursor *cursor, struct weir_trace_event *events, size_t *count,
                         struct weir_error *error)
{
    enum { BATCH = 256 };
    enum weir_direction direction = cursor->events[WEIR_WRITE] ? WEIR_WRITE : WEIR_READ;
    uint64_t left = (uint64_t)cursor->events[direction];
    *count = *count < BATCH ? *count : BATCH;
    *count = *count < left ? *count : left;
    if (!*count)
        return true;
    union weir_value stored[BATCH * 5];
    size_t width = event_size(cursor) / sizeof *stored;
    if (!weir_region_read(cursor->region, *count * width * sizeof *stored, stored, error))
        return false;
    for (size_t i = 0; i < *count * width && cursor->section->log->is_swapped; i++)
        stored[i].integer = weir_word_at(&stored[i], true);
    bool has_offsets = !(cursor->section->layout->traits & WEIR_TRAIT_NO_OFFSETS);
    for (size_t i = 0; i < *count; i++) {
        const union weir_value *words = stored + i * width;
        events[i] = (struct weir_trace_event){
            .offset = has_offsets ? words[0].integer : WEIR_UNKNOWN,
            .length = words[1].integer,
            .start = words[2].real,
            .end = words[3].real,
            .thread = width > 4 ? words[4].integer : WEIR_UNKNOWN,
            .direction = direction,
        };
    }
    cursor->events[direction] -= (int64_t)*count;
    return true;
}

/* What comes before the first record, or is left of the last. */
static bool pass_over(struct weir_cursor *cursor, struct weir_error *error)
{
    const struct weir_section *section = cursor->section;
    size_t size =
        (size_t)(cursor->events[WEIR_READ] + cursor->events[WEIR_WRITE]) * event_size(cursor);
    cursor->events[WEIR_READ] = cursor->events[WEIR_WRITE] = 0;
    if (cursor->records == 0 && section->version >= WEIR_VERSION_2)
        size = section->log->job.length;
    else if (cursor->records == 0 && section > section->log->sections.items &&
             weir_section_is_heading(section - 1))
        size = sizeof(struct weir_darshan_base) + section[-1].layout->size;
    return weir_region_read(cursor->region, size, NULL, error);
}

/* Before 2.03 some MPI libraries gave times since 1970. */
static void rebase_times(struct weir_cursor *cursor)
{
    enum { DAY = 86400 };
    const struct weir_module *module = cursor->section->module;
    double start = (double)cursor->section->log->start.tv_sec;
    for (int i = 0; i < module->counter_count; i++) {
        double *time = &weir_cursor_row(cursor)[i].real;
        if (module->counters[i].unit == WEIR_UNIT_TIMESTAMP && start > 2 * DAY &&
            *time > start - DAY)
            *time = *time > start ? *time - start : 0;
    }
}

static enum weir_step read_record(struct weir_cursor *cursor, bool *has_sign,
                                  struct weir_error *error)
{
    static bool (*const readers[])(struct weir_cursor *, struct weir_error *) = {
        [WEIR_SHAPE_HEAT] = read_heat,
        [WEIR_SHAPE_STRIPES] = weir_lustre_record,
        [WEIR_SHAPE_TRACE] = read_trace,
        [WEIR_SHAPE_SERVERS] = read_servers,
    };
    const struct weir_section *section = cursor->section;
    struct weir_darshan_base base;
    enum weir_step step = pass_over(cursor, error)
                              ? weir_region_next(cursor->region, sizeof base, &base, error)
                              : WEIR_STEP_FAILED;
    if (step != WEIR_STEP_ROW)
        return step;
    cursor->records++;
    cursor->words.count = 0;
    cursor->row[WEIR_KEY_ID].integer = weir_word_at(&base.id, section->log->is_swapped);
    cursor->row[WEIR_KEY_RANK].integer = weir_word_at(&base.rank, section->log->is_swapped);
    enum weir_shape shape = section->module->shape;
    bool is_read = shape > WEIR_SHAPE_HEADING ? readers[shape](cursor, error)
                                              : read_fields(cursor, has_sign, error);
    return is_read ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
}

enum weir_step weir_darshan_row(struct weir_cursor *cursor, struct weir_error *error)
{
    const struct weir_section *section = cursor->section;
    if (!section->extent.length || !section->layout)
        return WEIR_STEP_END;
    if (weir_section_is_heading(section) && cursor->records)
        return weir_region_finish(cursor->region, error) ? WEIR_STEP_END : WEIR_STEP_FAILED;
    if (weir_lustre_next(cursor))
        return WEIR_STEP_ROW;
    /* A 2.x record serves all modules, and is a row of those that it has a sign of. */
    bool has_sign = false;
    enum weir_step step;
    do
        step = read_record(cursor, &has_sign, error);
    while (step == WEIR_STEP_ROW && section->version >= WEIR_VERSION_2 && !has_sign);
    if (step == WEIR_STEP_ROW && section->version >= WEIR_VERSION_2)
        rebase_times(cursor);
    return step;
}

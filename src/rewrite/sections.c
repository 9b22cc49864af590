/* Copies an input's sections, row by row. */
#include "log/reader.h"
#include "rewrite/rewrite.h"

#include <math.h>

struct pass {
    struct weir_copy *copy;
    struct weir_rewrite *rewrite;
    struct weir_record record;
    /* When jobs are joined, rank -1 no longer means all of one job's ranks. So its shared records
     * are held back, to be replaced by a record for each rank if the detail tells them. */
    struct weir_pool shared, by_rank;
};

void weir_copy_heat(const struct weir_copy *copy, const struct weir_cursor *row,
                    int64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS])
{
    const struct weir_input *input = copy->input;
    double width = weir_cursor_values(row)[HEATMAP_F_BIN_WIDTH_SECONDS].real;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        size_t count;
        const int64_t *old = weir_cursor_list(row, way, &count);
        for (size_t i = 0; i < count; i++) {
            double start = (double)i * width, end = fmin(start + width, input->seconds);
            if (old[i])
                weir_heat_axis_add(copy->rewrite->axis, input->delay + start, input->delay + end,
                                   old[i], bins[way]);
        }
    }
}

void weir_rewrite_add_heat(struct weir_rewrite *rewrite, uint64_t id, int64_t rank,
                           int64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS])
{
    struct weir_heat_axis axis = rewrite->axis;
    weir_writer_add_heatmap(
        rewrite->writer,
        &(struct weir_heatmap){id, rank, axis.bin_width, axis.bin_count, {bins[0], bins[1]}});
}

static bool write_events(struct weir_copy *copy, struct weir_cursor *row, struct weir_error *error)
{
    struct weir_trace_event events[256];
    for (size_t count = 1; count;) {
        count = sizeof events / sizeof *events;
        if (!weir_cursor_events(row, events, &count, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            events[i].start += copy->input->delay;
            events[i].end += copy->input->delay;
        }
        weir_writer_add_events(copy->rewrite->writer, events, count);
    }
    return true;
}

bool weir_copy_listed(struct weir_copy *copy, const struct weir_cursor *row,
                      const struct weir_record *record, struct weir_error *error)
{
    enum weir_shape shape = record->module->shape;
    if (shape == WEIR_SHAPE_HEAT && copy->rewrite->is_heat_uneven) {
        int64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS] = {0};
        weir_copy_heat(copy, row, bins);
        weir_rewrite_add_heat(copy->rewrite, record->id, record->rank, bins);
        return true;
    }
    struct weir_numbers lists[WEIR_MOST_LISTS];
    for (int list = 0; list < WEIR_MOST_LISTS; list++)
        lists[list].items = weir_cursor_list(row, list, &lists[list].count);
    weir_writer_add_listed(copy->rewrite->writer, record, lists);
    return shape != WEIR_SHAPE_TRACE || write_events(copy, (struct weir_cursor *)row, error);
}

/* A region has room for one heading, whose variances hold of one job only. */
static void write_heading(struct pass *pass)
{
    const struct weir_module *module = pass->record.module;
    for (int i = 0; i < module->counter_count && pass->rewrite->inputs.count > 1; i++)
        if (module->counters[i].unit == WEIR_UNIT_VARIANCE)
            pass->record.values[i].real = WEIR_UNKNOWN;
    if (pass->rewrite->has_heading[module->id])
        weir_rewrite_note(
            pass->rewrite,
            weir_rewrite_text(pass->rewrite, "left out all but the first %s record", module->name));
    else
        weir_writer_add_record(pass->rewrite->writer, &pass->record);
    pass->rewrite->has_heading[module->id] = true;
}

static bool pool(struct pass *pass, struct weir_pool *into, const struct weir_record *record,
                 struct weir_error *error)
{
    return weir_pool_add(into, record, pass->copy->input->ranks) || weir_fail_memory(error);
}

bool weir_copy_marks(struct weir_copy *copy, const struct weir_record *record,
                     struct weir_error *error)
{
    struct weir_identity *identity = weir_rewrite_identity(copy->rewrite, record->id);
    if (identity)
        identity->support_logs += record->values[FILE_SUPPORT].integer > 0;
    return weir_pool_add(&copy->rewrite->shared[WEIR_FILE], record, copy->input->ranks) ||
           weir_fail_memory(error);
}

static bool take_record(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct pass *pass = context;
    struct weir_rewrite *rewrite = pass->rewrite;
    struct weir_record *record = &pass->record;
    enum weir_shape shape = record->module->shape;
    if (record->module->slot < 0 && !rewrite->keeps_trailer)
        return true;
    weir_copy_translate(pass->copy, row, record);
    rewrite->processes += record->module->id == WEIR_PROCESS;
    if (record->module->id == WEIR_FILE)
        return weir_copy_marks(pass->copy, record, error);
    if (rewrite->jobs > 1 && record->rank == WEIR_ALL_RANKS) {
        if (pass->copy->input->ranks == 1)
            record->rank = pass->copy->input->first_rank;
        else if (shape == WEIR_SHAPE_PLAIN)
            return pool(pass, &pass->shared, record, error);
    }
    if (shape != WEIR_SHAPE_HEADING)
        return weir_copy_listed(pass->copy, row, record, error);
    write_heading(pass);
    return true;
}

static bool take_detail(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct pass *pass = context;
    struct weir_rewrite *rewrite = pass->rewrite;
    if (!rewrite->keeps_trailer)
        weir_rewrite_note(rewrite, "left out each process's share of records, which a plain "
                                   "Darshan log has no place for");
    if (!rewrite->keeps_trailer && pass->record.module->slot < 0)
        return true;
    weir_copy_translate(pass->copy, row, &pass->record);
    weir_writer_add_detail(rewrite->writer, weir_copy_process(pass->copy, weir_cursor_process(row)),
                           &pass->record);
    return weir_index_find(&pass->shared.ids, pass->record.id) == WEIR_ABSENT ||
           pool(pass, &pass->by_rank, &pass->record, error);
}

static bool release_shared(struct pass *pass, struct weir_error *error)
{
    weir_pool_write(&pass->by_rank, pass->rewrite->writer);
    for (size_t i = 0; i < pass->shared.sums.count; i++) {
        const struct weir_record *record = &pass->shared.sums.items[i].record;
        if (weir_index_find(&pass->by_rank.ids, record->id) == WEIR_ABSENT &&
            !pool(pass, &pass->rewrite->shared[record->module->id], record, error))
            return false;
    }
    return true;
}

static bool copy_section(struct weir_copy *copy, const struct weir_section *section,
                         struct weir_error *error)
{
    union weir_value values[WEIR_MOST_COUNTERS];
    struct pass pass = {copy, copy->rewrite, .record = {section->module, .values = values}};
    if (section->is_partial)
        weir_writer_mark_partial(copy->rewrite->writer, section->module);
    bool is_copied = weir_section_visit(section, WEIR_RECORDS, take_record, &pass, error) &&
                     weir_section_visit(section, WEIR_DETAIL, take_detail, &pass, error) &&
                     release_shared(&pass, error);
    weir_pool_free(&pass.shared);
    weir_pool_free(&pass.by_rank);
    return is_copied;
}

bool weir_copy_sections(struct weir_copy *copy, struct weir_error *error)
{
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(copy->log, i)); i++) {
        if (section->module && !copy_section(copy, section, error))
            return false;
    }
    return true;
}

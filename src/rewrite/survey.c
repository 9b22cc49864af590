/* The first look at each input: what must be known of all before any is copied. */
#include "base/hash.h"
#include "log/reader.h"
#include "rewrite/rewrite.h"

#include <math.h>
#include <sodium.h>

/* Thirty thousand years, which is also the reader's limit on dates. */
#define LONGEST_TIME 1e12

struct survey {
    struct weir_rewrite *rewrite;
    struct weir_input *input;
    const struct weir_module *module;
    bool has_rows;
};

static bool hash_content(const struct weir_source *source, uint64_t *hash, struct weir_error *error)
{
    uint8_t chunk[64 << 10];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, crypto_generichash_BYTES);
    for (uint64_t at = 0, size; at < source->size; at += size) {
        size = source->size - at < sizeof chunk ? source->size - at : sizeof chunk;
        if (!weir_source_read(source, at, size, chunk, error))
            return false;
        crypto_generichash_update(&state, chunk, size);
    }
    crypto_generichash_final(&state, chunk, crypto_generichash_BYTES);
    memcpy(hash, chunk, sizeof *hash);
    return true;
}

static bool take_heat(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct survey *survey = context;
    struct weir_heat_axis *axis = &survey->rewrite->axis;
    double width = weir_cursor_values(row)[HEATMAP_F_BIN_WIDTH_SECONDS].real;
    size_t count, used = 0;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        const int64_t *bins = weir_cursor_list(row, way, &count);
        for (size_t i = used; i < count; i++)
            used = bins[i] ? i + 1 : used;
    }
    if (!(width > 0 && width < LONGEST_TIME))
        return weir_fail(error, "%s: the HEATMAP module is damaged: an impossible width of bins",
                         survey->input->path);
    survey->rewrite->is_heat_uneven |=
        !count ||
        (axis->bin_width && (width != axis->bin_width || (int64_t)count != axis->bin_count));
    *axis = (struct weir_heat_axis){fmax(axis->bin_width, width), (int64_t)count};
    /* The last bin reaches past the job's end. */
    if (used)
        survey->input->heat_end = fmax(survey->input->heat_end, ((double)used - 0.999) * width);
    return true;
}

static bool take_leftover(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    (void)error;
    struct survey *survey = context;
    struct weir_input *input = survey->input;
    int64_t rank = weir_cursor_rank(row);
    input->lone_rank = !survey->has_rows || rank == input->lone_rank ? rank : WEIR_UNKNOWN;
    survey->has_rows = true;
    for (int i = 0; i < survey->module->counter_count; i++) {
        double time = weir_cursor_values(row)[i].real;
        if (survey->module->counters[i].unit == WEIR_UNIT_TIMESTAMP && time < LONGEST_TIME)
            input->seconds = fmax(input->seconds, time);
    }
    return true;
}

static bool take_step(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    (void)error;
    struct weir_input *input = context;
    int64_t step = weir_cursor_values(row)[PROCESS_STEP].integer;
    if (step >= input->steps && step < INT32_MAX)
        input->steps = step + 1;
    return true;
}

static bool read_rows(struct survey *survey, const struct weir_log *log, struct weir_error *error)
{
    const struct weir_section *section;
    for (size_t i = 0; survey->input->has_no_end && (section = weir_log_section(log, i)); i++)
        if ((survey->module = section->module) &&
            !weir_section_visit(section, WEIR_RECORDS, take_leftover, survey, error))
            return false;
    return weir_section_visit(weir_log_find_section(log, weir_modules[WEIR_HEATMAP].name),
                              WEIR_RECORDS, take_heat, survey, error) &&
           weir_section_visit(weir_log_find_section(log, weir_modules[WEIR_PROCESS].name),
                              WEIR_RECORDS, take_step, survey->input, error);
}

bool weir_rewrite_survey(struct weir_rewrite *rewrite, const char *path, const struct weir_log *log,
                         struct weir_error *error)
{
    uint64_t content = rewrite->inputs.count;
    if (rewrite->paths > 1 && !hash_content(&log->source, &content, error))
        return false;
    size_t number = weir_index_add(&rewrite->contents, content);
    if (number < rewrite->inputs.count) {
        weir_rewrite_note(rewrite,
                          weir_rewrite_text(rewrite, "%s is the same log as %s, and counts once",
                                            path, rewrite->inputs.items[number].path));
        return true;
    }
    struct weir_input *input = number == WEIR_ABSENT ? NULL : weir_vector_add(&rewrite->inputs, 1);
    if (!input)
        return weir_fail_memory(error);
    const char *command = weir_log_command(log);
    *input = (struct weir_input){
        .path = path,
        .number = number,
        .start = log->start,
        .seconds = fmax(weir_log_run_time(log), 0),
        .ranks = log->ranks,
        .uid = log->uid,
        .job_id = log->job_id,
        .command = weir_hash_text(0, command, strlen(command)),
        .has_no_end = log->end.tv_sec == 0,
        .lone_rank = WEIR_UNKNOWN,
    };
    rewrite->needs_trailer |= log->trailer_state != WEIR_TRAILER_NONE ||
                              weir_log_find_section(log, weir_modules[WEIR_V2].name);
    return read_rows(&(struct survey){.rewrite = rewrite, .input = input}, log, error);
}

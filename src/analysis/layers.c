/* The one pass over the records of files: totals for each layer, and the input of later steps. */
#include "analysis/study.h"
#include "base/amount.h"
#include "weir/format.h"

#include <math.h>

static void add_to_layer(struct weir_summary_layer *layer, const struct weir_use *use)
{
    if (!layer->name)
        *layer = (struct weir_summary_layer){
            .name = weir_layer_name(use->layer),
            .opens = WEIR_UNKNOWN,
            .calls = {WEIR_UNKNOWN, WEIR_UNKNOWN},
            .bytes = {WEIR_UNKNOWN, WEIR_UNKNOWN},
            .seconds = {WEIR_UNKNOWN, WEIR_UNKNOWN, WEIR_UNKNOWN},
        };
    weir_add_count(&layer->opens, use->opens);
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        weir_add_count(&layer->calls[direction], use->calls[direction]);
        weir_add_count(&layer->bytes[direction], use->bytes[direction]);
    }
    for (int task = 0; task < WEIR_TASKS; task++)
        weir_add_seconds(&layer->seconds[task], use->seconds[task]);
}

static bool take_record(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct weir_study *study = context;
    if (use->marks & WEIR_MARK_SUPPORT) {
        struct weir_summary_support *support = &study->summary.support;
        for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
            weir_add_count(&support->bytes[direction], use->bytes[direction]);
        support->seconds += weir_tasks_total(use->seconds);
        return true;
    }
    if (use->marks & WEIR_MARK_STANDARD) {
        double seconds = use->seconds[WEIR_TASK_WRITE];
        weir_add_count(&study->printed_bytes, use->bytes[WEIR_WRITE]);
        study->printing_seconds = fmax(
            study->printing_seconds, fmin(seconds, use->rank < 0 ? use->slowest_seconds : seconds));
        return true;
    }
    /* META moves no bytes, so its time shows only through files and ranks. */
    if (use->layer != WEIR_LAYER_META) {
        add_to_layer(&study->layers[use->layer], use);
        study->unknown_records += use->has_unknown;
    }
    /* Nearly every program maps some system file, such as its locale. */
    if (!(use->marks & WEIR_MARK_SYSTEM))
        weir_add_count(&study->mapped_bytes, use->mapped_bytes);
    weir_stack_add(&study->program, use, 1);
    return weir_ranks_add(study, use, error) && weir_files_add(&study->files, use, error);
}

static bool take_detail(const struct weir_use *use, void *context, struct weir_error *error)
{
    bool is_wanted = use->marks & WEIR_MARK_SHARED << use->layer && use->rank >= 0;
    return !is_wanted || weir_ranks_add(context, use, error);
}

void weir_study_rates(struct weir_study *study)
{
    struct weir_summary *summary = &study->summary;
    for (enum weir_layer each = 0; each < WEIR_LAYER_META; each++) {
        struct weir_summary_layer *layer = &study->layers[each];
        for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
            layer->rate[way] =
                weir_ratio((double)layer->bytes[way], weir_ranks_elapsed(study, each, way));
        if (layer->name)
            study->used_layers[summary->layer_count++] = *layer;
    }
    summary->layers = study->used_layers;
}

bool weir_study_layers(struct weir_study *study, struct weir_error *error)
{
    struct weir_marks *marks = &study->marks;
    if (!weir_marks_read(study->log, marks, error) ||
        !weir_uses_visit(study->log, marks, WEIR_RECORDS, take_record, study, error))
        return false;
    if (weir_origin_details_shared(study->log) && study->summary.ranks > 1 &&
        !weir_uses_visit(study->log, marks, WEIR_DETAIL, take_detail, study, error))
        return false;
    study->summary.support.files = weir_marks_count(marks, WEIR_MARK_SUPPORT);
    return true;
}

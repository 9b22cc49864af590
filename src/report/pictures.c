/* The data of the page's pictures. Long runs of numbers travel as base64 of their bytes. */
#include "analysis/activity.h"
#include "analysis/offsets.h"
#include "analysis/size_classes.h"
#include "analysis/topic.h"
#include "report/report.h"
#include "weir/trace.h"

#include <sodium/utils.h>
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the script reads little-endian numbers");

enum { MOST_HALVINGS = 9, PEER_BANDS = 1 << MOST_HALVINGS };

static size_t base64_size(size_t bytes)
{
    return sodium_base64_encoded_len(bytes, sodium_base64_VARIANT_ORIGINAL);
}

static json_t *base64_json(const void *bytes, size_t size)
{
    char *text = malloc(base64_size(size));
    if (!text)
        return NULL;
    json_t *json = json_string_nocheck(
        sodium_bin2base64(text, base64_size(size), bytes, size, sodium_base64_VARIANT_ORIGINAL));
    free(text);
    return json;
}

/* Row by row, with -N for N empty cells. It gives the count, and with a NULL `out` only that. */
static size_t pack_cells(const struct weir_grid *grid, float *out)
{
    size_t count = 0, empty = 0;
    for (size_t y = 0; y < grid->used[WEIR_AXIS_Y]; y++) {
        for (size_t x = 0; x < grid->used[WEIR_AXIS_X]; x++) {
            double amount = *weir_grid_cell(grid, x, y);
            empty = amount > 0 ? 0 : empty + 1;
            count += empty <= 1;
            if (out)
                out[count - 1] = empty ? -(float)empty : (float)amount;
        }
    }
    return count;
}

json_t *weir_report_grid(const struct weir_grid *grid)
{
    if (!grid->cells)
        return json_null();
    float *packed = calloc(pack_cells(grid, NULL) + 1, sizeof *packed);
    json_t *cells = packed ? base64_json(packed, pack_cells(grid, packed) * sizeof *packed) : NULL;
    free(packed);
    return json_pack("{s[ii] s[ff] sf so}", "size", (int)grid->used[WEIR_AXIS_X],
                     (int)grid->used[WEIR_AXIS_Y], "step", grid->step[WEIR_AXIS_X],
                     grid->step[WEIR_AXIS_Y], "total", grid->total, "cells", cells);
}

static bool fit(const struct weir_grid *grids, size_t count, size_t room)
{
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++)
        numbers += pack_cells(&grids[i], NULL);
    return base64_size(numbers * sizeof(float)) <= room;
}

static json_t *activity_json(struct weir_activity *activity, size_t room)
{
    static const char *const sources[] = {"trace", "heat map", "timestamps"};
    struct weir_grid *grids = (struct weir_grid *)activity->grids;
    size_t count = sizeof activity->grids / sizeof(struct weir_grid);
    for (int round = 0; round < MOST_HALVINGS && !fit(grids, count, room); round++)
        for (size_t i = 0; i < count; i++)
            weir_grid_coarsen(&grids[i], WEIR_AXIS_Y);
    json_t *list = json_array();
    for (enum weir_layer layer = 0; layer < WEIR_LAYER_META; layer++) {
        const struct weir_grid *ways = activity->grids[layer];
        if (ways[WEIR_READ].cells || ways[WEIR_WRITE].cells)
            list =
                weir_json_appended(list, json_pack("{ss ss so so}", "name", weir_layer_name(layer),
                                                   "source", sources[activity->sources[layer]],
                                                   "read", weir_report_grid(&ways[WEIR_READ]),
                                                   "write", weir_report_grid(&ways[WEIR_WRITE])));
    }
    return list;
}

json_t *weir_report_activity(const struct weir_report *report, size_t room,
                             struct weir_error *error)
{
    struct weir_activity activity;
    bool is_read = weir_activity_read(report->log, report->summary, &activity, error);
    json_t *json = is_read ? activity_json(&activity, room) : NULL;
    weir_activity_free(&activity);
    return json;
}

static json_t *plot_json(const struct weir_log *log, const struct weir_plot *plot)
{
    struct weir_prose prose = {0};
    json_t *name = weir_report_trimmed(weir_json_text(weir_file_name(log, plot->id, &prose)));
    weir_prose_free(&prose);
    return json_pack(
        "{so ss sI sI sf so}", "name", name, "layer", weir_layer_name(plot->layer), "calls",
        (json_int_t)plot->calls, "bytes", (json_int_t)plot->bytes, "seconds", plot->seconds,
        "strokes",
        base64_json(plot->strokes.items, plot->strokes.count * sizeof(struct weir_stroke)));
}

json_t *weir_report_offsets(const struct weir_report *report, size_t room, struct weir_error *error)
{
    struct weir_offsets offsets = {0};
    size_t most_strokes = room / base64_size(sizeof(struct weir_stroke));
    json_t *plots =
        weir_offsets_read(report->log, most_strokes, &offsets, error) ? json_array() : NULL;
    for (size_t i = 0; i < offsets.plots.count && plots; i++)
        plots = weir_json_appended(plots, plot_json(report->log, &offsets.plots.items[i]));
    weir_offsets_free(&offsets);
    return json_pack("{sb sI so}", "traced", weir_log_has_trace(report->log), "found",
                     (json_int_t)offsets.found, "plots", plots);
}

static json_t *counts_json(const int64_t counts[WEIR_ACCESS_CLASSES])
{
    json_t *list = json_array();
    for (int i = 0; i < WEIR_ACCESS_CLASSES; i++)
        list = weir_json_appended(list, json_integer(counts[i]));
    return list;
}

json_t *weir_report_sizes(const struct weir_report *report, size_t room, struct weir_error *error)
{
    struct weir_size_classes classes = {0};
    json_t *list = weir_size_classes_read(report->log, &classes, error) ? json_array() : NULL;
    for (enum weir_layer layer = 0; layer < WEIR_LAYER_META && list; layer++)
        list = weir_report_listed(list,
                                  json_pack("{ss so so}", "name", weir_layer_name(layer), "read",
                                            counts_json(classes.counts[layer][WEIR_READ]), "write",
                                            counts_json(classes.counts[layer][WEIR_WRITE])),
                                  &room);
    return list;
}

enum { BYTES, MESSAGES, MEASURES };

/* Receivers go across and senders go up. */
static bool add_pairs(struct weir_table *table, struct weir_grid grids[MEASURES],
                      struct weir_error *error)
{
    const struct weir_topic *topic = weir_table_topic(table);
    size_t from = weir_topic_column_number(topic, "from"),
           to = weir_topic_column_number(topic, "to");
    size_t measures[MEASURES] = {weir_topic_column_number(topic, "bytes"),
                                 weir_topic_column_number(topic, "messages")};
    for (size_t i = 0; i < weir_table_row_count(table); i++) {
        const struct weir_row *row = weir_table_row(table, i, error);
        if (!row)
            return false;
        double x = (double)row->cells[to].integer, y = (double)row->cells[from].integer;
        for (int each = 0; each < MEASURES; each++)
            if (!weir_grid_add(&grids[each], (struct weir_patch){{x, y}, {x + 1, y + 1}},
                               (double)row->cells[measures[each]].integer, error))
                return false;
    }
    return true;
}

json_t *weir_report_peers(const struct weir_report *report, size_t room, struct weir_error *error)
{
    double step = weir_grid_rank_step(report->summary->ranks, PEER_BANDS);
    struct weir_grid grids[MEASURES];
    grids[BYTES] = grids[MESSAGES] =
        (struct weir_grid){.room = {PEER_BANDS, PEER_BANDS}, .step = {step, step}};
    struct weir_table *table = weir_table_new(report->log, &weir_topic_peers, error);
    json_t *json = NULL;
    if (table && add_pairs(table, grids, error)) {
        size_t for_rows = room / 8;
        for (int round = 0; round < MOST_HALVINGS && !fit(grids, MEASURES, room - for_rows);
             round++)
            for (int each = 0; each < MEASURES; each++)
                for (enum weir_axis axis = 0; axis < WEIR_AXES; axis++)
                    weir_grid_coarsen(&grids[each], axis);
        json = weir_report_table(report, table, for_rows, error);
        json = weir_json_with(json, "bytes", weir_report_grid(&grids[BYTES]));
        json = weir_json_with(json, "messages", weir_report_grid(&grids[MESSAGES]));
    }
    free(grids[BYTES].cells);
    free(grids[MESSAGES].cells);
    weir_table_free(table);
    return json;
}

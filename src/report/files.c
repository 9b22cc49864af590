/* Files by folder and series. Each level lists its costliest, and totals cover the rest. */
#include "analysis/file_groups.h"
#include "analysis/topic.h"
#include "base/error.h"
#include "report/report.h"

#include <stdlib.h>

/* Where not all files can be listed, no one series may crowd out the others. */
enum { MOST_FILES = 5000, MOST_OF_SERIES = 500 };

struct listing {
    const struct weir_report *report;
    struct weir_table *table;
    struct weir_file_groups groups;
    struct candidate {
        size_t row, series;
    } candidates[MOST_FILES];
    size_t candidate_count;
};

static bool group_files(struct listing *listing, struct weir_error *error)
{
    size_t count = weir_table_row_count(listing->table), series;
    for (size_t i = 0; i < count; i++) {
        const struct weir_row *row = weir_table_row(listing->table, i, error);
        if (!row || !weir_file_groups_add(&listing->groups, row, &series, error))
            return false;
        if (series != WEIR_ABSENT && listing->candidate_count < MOST_FILES &&
            (count <= MOST_FILES ||
             listing->groups.series.each.items[series].files <= MOST_OF_SERIES))
            listing->candidates[listing->candidate_count++] = (struct candidate){i, series};
    }
    return true;
}

static void *row_json(const struct weir_row *row)
{
    return weir_json_row(&weir_topic_files, row);
}

static json_t *group_json(const struct listing *listing, const struct weir_file_group *group)
{
    json_t *json = weir_file_group_row(&listing->groups, group, row_json);
    json = weir_json_with(json, "count", json_integer(group->files));
    return group->folded ? weir_json_with(json, "folded", json_integer(group->folded)) : json;
}

static int by_cost(const void *first, const void *second, void *groups)
{
    const size_t *a = first, *b = second;
    const struct weir_file_group *each = groups;
    int order =
        weir_descending(weir_file_group_seconds(&each[*a]), weir_file_group_seconds(&each[*b]));
    return order ? order : (*a > *b) - (*a < *b);
}

/* Spends at most half of the room. */
static json_t *level_json(const struct listing *listing, const struct weir_file_groups_level *level,
                          size_t *room)
{
    size_t *order = calloc(level->each.count + 1, sizeof *order), left = *room / 2;
    if (!order)
        return NULL;
    for (size_t i = 0; i < level->each.count; i++)
        order[i] = i;
    qsort_r(order, level->each.count, sizeof *order, by_cost, level->each.items);
    json_t *list = json_array();
    *room -= left;
    for (size_t i = 0; i < level->each.count && i < MOST_FILES && left && list; i++) {
        const struct weir_file_group *group = &level->each.items[order[i]];
        json_t *json = group_json(listing, group);
        json = weir_json_with(json, "number", json_integer((json_int_t)order[i]));
        json = weir_json_with(json, "parent", json_integer((json_int_t)group->parent));
        list = weir_report_listed(list, json, &left);
    }
    *room += left;
    free(order);
    return list;
}

static json_t *files_json(struct listing *listing, size_t room, struct weir_error *error)
{
    json_t *list = json_array();
    for (size_t i = 0; i < listing->candidate_count && room && list; i++) {
        const struct candidate *candidate = &listing->candidates[i];
        const struct weir_row *row = weir_table_row(listing->table, candidate->row, error);
        json_t *json = row ? weir_report_row(listing->report, &weir_topic_files, row) : NULL;
        json = weir_json_with(json, "parent", json_integer((json_int_t)candidate->series));
        list = weir_report_listed(list, json, &room);
    }
    return list;
}

static json_t *listing_json(struct listing *listing, size_t room, struct weir_error *error)
{
    const struct weir_file_groups *groups = &listing->groups;
    json_t *json = weir_report_table(listing->report, listing->table, 0, error);
    json = weir_json_with(json, "total", group_json(listing, &groups->all));
    json = weir_json_with(json, "folders", level_json(listing, &groups->folders, &room));
    json = weir_json_with(json, "series", level_json(listing, &groups->series, &room));
    return weir_json_with(json, "rows", files_json(listing, room, error));
}

json_t *weir_report_files(const struct weir_report *report, size_t room, struct weir_error *error)
{
    struct listing *listing = calloc(1, sizeof *listing);
    if (!listing)
        return NULL;
    listing->report = report;
    listing->table = weir_table_new(report->log, &weir_topic_files, error);
    json_t *json =
        listing->table && group_files(listing, error) ? listing_json(listing, room, error) : NULL;
    weir_file_groups_free(&listing->groups);
    weir_table_free(listing->table);
    free(listing);
    return json;
}

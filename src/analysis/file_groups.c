/* Adds each file to all files, to its folder and to its series. */
#include "analysis/file_groups.h"

#include "analysis/pattern.h"
#include "analysis/topic.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS = 16384 };

static const char *const summed_keys[WEIR_GROUP_SUMS] = {
    "seconds",    "share",         "read_seconds", "write_seconds", "metadata_seconds",
    "bytes_read", "bytes_written", "reads",        "writes",        "opens"};

/* The folder of what the job's figures leave out. */
#define APART "Left out: files of MPI and launchers, and standard streams"

/* Besides WEIR_UNKNOWN, a sum may be this: no row had the cell. */
#define UNSET (-2.0)

static bool is_real(size_t column)
{
    enum weir_column_kind kind = weir_topic_files.columns[column].kind;
    return kind == WEIR_COLUMN_SECONDS || kind == WEIR_COLUMN_SHARE;
}

static void add_cells(const struct weir_file_groups *groups, const struct weir_cell *cells,
                      double sums[WEIR_GROUP_SUMS])
{
    for (int i = 0; i < WEIR_GROUP_SUMS; i++) {
        const struct weir_cell *cell = &cells[groups->columns[i]];
        if (!cell->is_set)
            continue;
        double amount = is_real(groups->columns[i]) ? cell->real : (double)cell->integer;
        sums[i] = amount >= 0 && sums[i] >= 0 ? sums[i] + amount : fmax(sums[i], amount);
    }
}

static bool is_folded(const struct weir_file_groups *groups, const struct weir_row *row)
{
    const struct weir_cell *kind = &row->cells[groups->kind_column];
    return kind->is_set && strcmp(kind->text, "folded") == 0;
}

static void add_row(const struct weir_file_groups *groups, const struct weir_row *row,
                    const enum weir_layer *layers, struct weir_file_group *group)
{
    for (int place = 0; place <= WEIR_LAYERS && !group->files; place++)
        for (int i = 0; i < WEIR_GROUP_SUMS; i++)
            group->sums[place][i] = UNSET;
    group->files++;
    group->folded += is_folded(groups, row);
    add_cells(groups, row->cells, group->sums[0]);
    for (size_t i = 0; i < row->part_count; i++)
        add_cells(groups, row->parts[i].cells, group->sums[1 + layers[i]]);
}

/* Sets `group` to NULL if the level has no room for it. */
static bool find_group(struct weir_file_groups_level *level, uint64_t key, const char *name,
                       struct weir_file_group **group)
{
    *group = NULL;
    if (level->each.count == MOST_GROUPS && weir_index_find(&level->numbers, key) == WEIR_ABSENT)
        return true;
    struct weir_file_group *found = weir_index_item(&level->numbers, &level->each, key, NULL);
    if (!found || (!found->name && !(found->name = strdup(name))))
        return false;
    if (!found->is_mixed && strcmp(found->name, name) != 0) {
        char *pattern = malloc(strlen(name) + 1);
        if (!pattern)
            return false;
        weir_pattern_write(name, pattern);
        free(found->name);
        found->name = pattern;
        found->is_mixed = true;
    }
    *group = found;
    return true;
}

bool weir_file_groups_add(struct weir_file_groups *groups, const struct weir_row *row,
                          size_t *series, struct weir_error *error)
{
    if (!groups->all.files) {
        groups->name_column = weir_topic_column_number(&weir_topic_files, "name");
        groups->kind_column = weir_topic_column_number(&weir_topic_files, "kind");
        for (int i = 0; i < WEIR_GROUP_SUMS; i++)
            groups->columns[i] = weir_topic_column_number(&weir_topic_files, summed_keys[i]);
    }
    enum weir_layer layers[WEIR_MOST_PARTS];
    for (size_t i = 0; i < row->part_count; i++)
        layers[i] = weir_layer_named(row->parts[i].cells[groups->name_column].text);
    add_row(groups, row, layers, &groups->all);

    bool is_apart = row->cells[groups->kind_column].is_set && !is_folded(groups, row);
    const char *name = row->cells[groups->name_column].text;
    const char *leaf = is_apart ? name : basename(name);
    char *path = is_apart ? strdup(APART) : strndup(name, (size_t)(leaf - name));
    struct weir_file_group *folder = NULL, *group = NULL;
    bool is_found =
        path && find_group(&groups->folders, weir_pattern_id(path), path, &folder) &&
        (!folder || find_group(&groups->series, weir_pattern_id(name) + is_apart, leaf, &group));
    free(path);
    if (folder)
        add_row(groups, row, layers, folder);
    if (group) {
        add_row(groups, row, layers, group);
        group->parent = (size_t)(folder - groups->folders.each.items);
    }
    *series = group ? (size_t)(group - groups->series.each.items) : WEIR_ABSENT;
    return is_found || weir_fail_memory(error);
}

double weir_file_group_seconds(const struct weir_file_group *group)
{
    return group->sums[0][0];
}

static void set_cells(const struct weir_file_groups *groups, const char *name,
                      const double sums[WEIR_GROUP_SUMS], struct weir_cell *cells)
{
    cells[groups->name_column] = weir_text_cell(name);
    for (int i = 0; i < WEIR_GROUP_SUMS; i++)
        if (sums[i] != UNSET)
            cells[groups->columns[i]] =
                is_real(groups->columns[i])
                    ? weir_real_cell(sums[i])
                    : weir_integer_cell(sums[i] < 0x1p63 ? (int64_t)sums[i] : INT64_MAX);
}

void *weir_file_group_row(const struct weir_file_groups *groups,
                          const struct weir_file_group *group,
                          void *(*take)(const struct weir_row *row))
{
    struct weir_cell cells[1 + WEIR_LAYERS][WEIR_MOST_COLUMNS] = {0};
    struct weir_row parts[WEIR_LAYERS], row = {cells[0], .parts = parts};
    if (group->files)
        set_cells(groups, group->name, group->sums[0], cells[0]);
    for (enum weir_layer layer = 0; layer < WEIR_LAYERS && group->files; layer++) {
        if (group->sums[1 + layer][0] == UNSET)
            continue;
        set_cells(groups, weir_layer_name(layer), group->sums[1 + layer], cells[1 + layer]);
        parts[row.part_count++] = (struct weir_row){.cells = cells[1 + layer]};
    }
    return take(&row);
}

static void free_level(struct weir_file_groups_level *level)
{
    for (size_t i = 0; i < level->each.count; i++)
        free(level->each.items[i].name);
    free(level->each.items);
    weir_index_free(&level->numbers);
}

void weir_file_groups_free(struct weir_file_groups *groups)
{
    free_level(&groups->folders);
    free_level(&groups->series);
}

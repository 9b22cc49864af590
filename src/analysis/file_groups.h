/* The rows of the topic `files`, added up by folder and by the pattern of their names. */
#pragma once

#include "analysis/use.h"
#include "weir/table.h"

/* Only these columns add up. */
enum { WEIR_GROUP_SUMS = 10 };

struct weir_file_group {
    /* A folder's ends in a slash, and a series' is what follows that. Stars stand for what varies,
     * if anything does. */
    char *name;
    size_t parent;         /* of a series: its folder's number */
    int64_t files, folded; /* of those, the names that stand for many */
    bool is_mixed;
    double sums[1 + WEIR_LAYERS][WEIR_GROUP_SUMS]; /* its own, then its layers' */
};

struct weir_file_groups_level {
    struct weir_index numbers;
    WEIR_VECTOR(struct weir_file_group) each;
};

/* Start from zeros. Once a level is full, files of further groups count only in the one above. */
struct weir_file_groups {
    struct weir_file_group all;
    struct weir_file_groups_level folders, series;
    size_t columns[WEIR_GROUP_SUMS], name_column, kind_column;
};

/* `series` gets the number of the row's series, or WEIR_ABSENT. */
bool weir_file_groups_add(struct weir_file_groups *groups, const struct weir_row *row,
                          size_t *series, struct weir_error *error);
void weir_file_groups_free(struct weir_file_groups *groups);

double weir_file_group_seconds(const struct weir_file_group *group);

/* Calls `take` with the group as a row of the topic, and returns what that does. */
void *weir_file_group_row(const struct weir_file_groups *groups,
                          const struct weir_file_group *group,
                          void *(*take)(const struct weir_row *row));

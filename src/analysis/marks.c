/* The marks on names: those of the FILE module, and those learned from other records. */
#include "analysis/scan.h"
#include "analysis/use.h"
#include "base/error.h"

#include <stdlib.h>

struct file_row {
    int64_t folded, support, standard;
    struct weir_marks *marks;
};

bool weir_marks_set(struct weir_marks *marks, uint64_t id, unsigned mark, struct weir_error *error)
{
    uint16_t *held = weir_index_item(&marks->ids, &marks->marks, id, NULL);
    if (!held)
        return weir_fail_memory(error);
    *held |= mark;
    return true;
}

unsigned weir_marks_get(const struct weir_marks *marks, uint64_t id)
{
    size_t number = weir_index_find(&marks->ids, id);
    return number == WEIR_ABSENT ? 0 : marks->marks.items[number];
}

int64_t weir_marks_count(const struct weir_marks *marks, unsigned mark)
{
    int64_t count = 0;
    for (size_t i = 0; i < marks->marks.count; i++)
        count += (marks->marks.items[i] & mark) != 0;
    return count;
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    const struct file_row *row = context;
    unsigned mark =
        (row->support > 0 ? WEIR_MARK_SUPPORT : 0) | (row->standard > 0 ? WEIR_MARK_STANDARD : 0) |
        (row->folded == 1 ? WEIR_MARK_SYSTEM : 0) | (row->folded > 1 ? WEIR_MARK_OVERFLOW : 0);
    return weir_marks_set(row->marks, weir_cursor_id(cursor), mark, error);
}

bool weir_marks_read(const struct weir_log *log, struct weir_marks *marks, struct weir_error *error)
{
    static const struct weir_field fields[] = {
        WEIR_FIELD("FOLDED", file_row, folded),
        WEIR_FIELD("SUPPORT", file_row, support),
        WEIR_FIELD("STANDARD", file_row, standard),
        {0},
    };
    struct file_row row = {.marks = marks};
    struct weir_scan scan = {"FILE", "FILE_", WEIR_RECORDS, fields, &row, take_row, &row};
    return weir_scan_run(log, &scan, error);
}

void weir_marks_free(struct weir_marks *marks)
{
    weir_index_free(&marks->ids);
    free(marks->marks.items);
}

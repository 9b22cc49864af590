/* Orders a group's members, and words them as ranges. */
#include "analysis/members.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int by_place(const void *first, const void *second)
{
    const struct weir_member *a = first, *b = second;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

bool weir_members_sort(struct weir_members *members)
{
    struct weir_member *each = members->each.items;
    if (each)
        qsort(each, members->each.count, sizeof *each, by_place);
    for (size_t i = 1; each && i < members->each.count; i++)
        if (each[i].place == each[i - 1].place)
            return false;
    return true;
}

/* Writes the longest range that `count` members begin with, and gives its length. */
static size_t put_range(const struct weir_member *each, size_t count, FILE *out)
{
    int64_t step = count > 1 ? each[1].rank - each[0].rank : 0;
    size_t length = 1;
    while (length < count && each[length].place - each[length - 1].place <= 1 &&
           each[length].rank - each[length - 1].rank == step)
        length++;
    fprintf(out, "%" PRId64, each->rank);
    if (length < (imaxabs(step) == 1 ? 2 : 3))
        return 1;
    fprintf(out, "-%" PRId64, each[length - 1].rank);
    if (imaxabs(step) != 1)
        fprintf(out, ":%jd", imaxabs(step));
    return length;
}

const char *weir_members_text(const struct weir_members *members, struct weir_prose *prose)
{
    const struct weir_member *each = members->each.items;
    char *text = NULL;
    size_t length;
    int64_t last = -1;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; out && i < members->each.count; last = each[i - 1].place) {
        fprintf(out, "%s%s", i ? "," : "", each[i].place - 1 > last ? "?," : "");
        i += put_range(each + i, members->each.count - i, out);
    }
    if (out && (last < 0 || last < members->size - 1))
        fputs(last < 0 ? "?" : ",?", out);
    bool is_written = out && fclose(out) == 0;
    prose->lacks_memory |= !is_written;
    const char *kept = is_written ? weir_prose_text(prose, "%s", text) : "";
    free(text);
    return kept;
}

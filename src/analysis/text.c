/* The phrases that notes and the verdict are made of. */
#include "analysis/study.h"
#include "weir/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANGES = 6, LONGEST_PROGRAM = 64 };

const char *weir_study_program(struct weir_study *study, const char *command)
{
    const char *end = command + strcspn(command, " ");
    const char *slash = memrchr(command, '/', (size_t)(end - command));
    const char *start = slash ? slash + 1 : command;
    int length = end - start < LONGEST_PROGRAM ? (int)(end - start) : LONGEST_PROGRAM;
    return length ? weir_study_text(study, "%.*s", length, start) : "unnamed";
}

const char *weir_study_who(struct weir_study *study, const struct weir_process *process)
{
    if (weir_process_is_rank(process))
        return weir_study_text(study, "rank %" PRId64, process->rank);
    return weir_study_text(study, "process %" PRId64 " (%s)", process->pid,
                           weir_study_program(study, process->command));
}

static int ascending(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

const char *weir_study_rank_list(struct weir_study *study, int64_t *ranks, size_t count)
{
    qsort(ranks, count, sizeof *ranks, ascending);
    const char *list = ranks[0] == ranks[count - 1] ? "rank" : "ranks";
    size_t next = 0;
    for (int range = 0; range < MOST_RANGES && next < count; range++) {
        int64_t first = ranks[next], last = first;
        while (next < count && ranks[next] - 1 <= last)
            last = ranks[next++];
        list = weir_study_text(study, "%s%s %" PRId64, list, range ? "," : "", first);
        if (last > first)
            list = weir_study_text(study, "%s-%" PRId64, list, last);
    }
    if (next == count)
        return list;
    return weir_study_text(study, "%s and %s more", list,
                           weir_format_count((int64_t)(count - next)).text);
}

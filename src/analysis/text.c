/* The phrases that notes and the verdict are made of, and their storage. */
#include "analysis/study.h"
#include "weir/format.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANGES = 6, LONGEST_PROGRAM = 64 };

__attribute__((format(printf, 2, 0))) static const char *keep(struct weir_study *study,
                                                              const char *format, va_list arguments)
{
    char *text, **slot = weir_vector_add(&study->texts, 1);
    if (slot && vasprintf(&text, format, arguments) >= 0)
        return *slot = text;
    study->lacks_memory = true;
    return "";
}

const char *weir_study_text(struct weir_study *study, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep(study, format, arguments);
    va_end(arguments);
    return text;
}

void weir_study_note(struct weir_study *study, const char *kind, const char *format, ...)
{
    struct weir_summary_note *note = weir_vector_add(&study->notes, 1);
    if (!note) {
        study->lacks_memory = true;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    *note = (struct weir_summary_note){kind, keep(study, format, arguments)};
    va_end(arguments);
}

const char *weir_study_count(struct weir_study *study, int64_t count, const char *one,
                             const char *many)
{
    return weir_study_text(study, "%s %s", weir_format_count(count).text, count == 1 ? one : many);
}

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

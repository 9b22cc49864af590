/* The phrases that notes and the verdict are made of. */
#include "analysis/study.h"
#include "base/rank_list.h"
#include "weir/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PROGRAM = 64 };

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

const char *weir_study_rank_list(struct weir_study *study, int64_t *ranks, size_t count)
{
    return weir_study_text(study, "%s", weir_rank_list(ranks, count).text);
}

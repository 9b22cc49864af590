/* Finds the folder whose files took over half of all file time, if there is one: a first pass
 * elects the only possible one, and a second adds up its time. */
#include "analysis/study.h"

#include <string.h>

struct election {
    const struct weir_log *log;
    const char *name; /* of a file in the leading folder */
    size_t length;
    double lead;
    struct weir_stack stack;
};

static const char *name_of(const struct election *election, const struct weir_use *use,
                           size_t *length)
{
    const char *name = weir_log_find_name(election->log, use->id);
    const char *slash = name && !(use->marks & WEIR_MARK_LEFT_OUT) ? strrchr(name, '/') : NULL;
    *length = slash ? (size_t)(slash - name) + (slash == name) : 0;
    return slash ? name : NULL;
}

static bool is_leader(const struct election *election, const char *name, size_t length)
{
    return name && length == election->length && memcmp(name, election->name, length) == 0;
}

static bool vote(const struct weir_use *use, void *context, struct weir_error *error)
{
    (void)error;
    struct election *election = context;
    size_t length;
    const char *name = name_of(election, use, &length);
    double weight = name ? weir_tasks_total(use->seconds) : 0;
    election->lead += is_leader(election, name, length) ? weight : -weight;
    if (election->lead < 0)
        *election = (struct election){election->log, name, length, .lead = -election->lead};
    return true;
}

static bool add_up(const struct weir_use *use, void *context, struct weir_error *error)
{
    (void)error;
    struct election *election = context;
    size_t length;
    const char *name = name_of(election, use, &length);
    if (is_leader(election, name, length))
        weir_stack_add(&election->stack, use, 1);
    return true;
}

bool weir_study_folder(struct weir_study *study, struct weir_error *error)
{
    if (weir_study_chief_files(study))
        return true;
    struct election election = {.log = study->log};
    if (!weir_uses_visit(study->log, &study->marks, WEIR_RECORDS, vote, &election, error) ||
        !weir_uses_visit(study->log, &study->marks, WEIR_RECORDS, add_up, &election, error))
        return false;
    if (weir_stack_seconds(&election.stack) > weir_stack_seconds(&study->program) / 2)
        study->chief_folder = weir_study_text(study, "%.*s", (int)election.length, election.name);
    return true;
}

/* Notes on I/O that happened, or may have, and is not in the figures. */
#include "analysis/study.h"
#include "base/amount.h"
#include "model/job.h"
#include "weir/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SUSPECTS = 3, MOST_STEPS = 3 };

/* A rank with records and no processes comes from a Darshan log that was merged in, unless they are
 * the launcher's, which go to rank 0. */
static bool is_present(const struct weir_study *study, const struct weir_rank *rank)
{
    return rank->has_process || !(rank->is_measured || (rank->rank == 0 && study->has_launcher));
}

static const char *why_missing(const struct weir_study *study)
{
    if (weir_origin_number(study->log, WEIR_DAMAGED_PARTS_KEY) > 0)
        return "";
    if (weir_log_find_metadata(study->log, WEIR_CLOCK_ERROR_KEY))
        return " If a host died, weir recover there adds its ranks. Otherwise they never started "
               "or were not profiled: each host needs Weir and the log's folder at the same paths.";
    return " They ended early or were not profiled: a rank needs LD_PRELOAD, and on another host "
           "Weir and the log's folder at the same paths.";
}

/* Gives whether any step lacks ranks. Steps in turn share numbers, so each is judged alone. */
static bool note_missing_of_steps(struct weir_study *study)
{
    const char *list = "";
    int64_t lacking = 0;
    for (size_t i = 0; i < study->summary.step_count; i++) {
        const struct weir_launch *launch = study->steps.in_order[i];
        if (launch->step.missing_ranks <= 0 || ++lacking > MOST_STEPS)
            continue;
        const char *which = weir_launch_missing(launch, &study->prose);
        list =
            weir_study_text(study, "%s%s%s of %s%s%s%s in step %" PRId64, list, *list ? "; " : "",
                            weir_format_count(launch->step.missing_ranks).text,
                            weir_study_count(study, launch->step.ranks, "rank", "ranks"),
                            *which ? " (" : "", which, *which ? ")" : "", launch->step.number);
    }
    if (lacking > MOST_STEPS)
        list = weir_study_text(
            study, "%s; and some in %s", list,
            weir_study_count(study, lacking - MOST_STEPS, "more step", "more steps"));
    if (lacking)
        weir_study_note(study, "missing-ranks", "The log lacks %s.%s", list, why_missing(study));
    return lacking;
}

static void note_damaged_parts(struct weir_study *study)
{
    int64_t count = weir_origin_number(study->log, WEIR_DAMAGED_PARTS_KEY);
    if (count > 0)
        weir_study_note(study, "damaged-parts",
                        "The log was joined without %s, kept in a folder weir-*.parts beside it.",
                        weir_study_count(study, count, "damaged part", "damaged parts"));
}

static void note_missing_ranks(struct weir_study *study)
{
    const struct weir_ranks *ranks = &study->ranks;
    int64_t total = study->summary.ranks, missing = total;
    if (weir_origin_is_leftover(study->log) && total > 1 && (int64_t)ranks->each.count < total) {
        weir_study_note(study, "missing-ranks", "The figures are of %s out of %s.",
                        weir_study_count(study, (int64_t)ranks->each.count, "rank", "ranks"),
                        weir_format_count(total).text);
        return;
    }
    if (note_missing_of_steps(study))
        return;
    for (size_t i = 0; i < ranks->each.count; i++)
        missing -= is_present(study, &ranks->each.items[i]);
    if (!study->summary.has_ranks || study->processes.count == 0 || missing <= 0)
        return;
    const char *which = "";
    int64_t *list = total <= WEIR_MOST_LISTED_RANKS ? calloc((size_t)total, sizeof *list) : NULL;
    if (list) {
        size_t count = 0;
        for (int64_t rank = 0; rank < total; rank++) {
            size_t number = weir_index_find(&ranks->numbers, (uint64_t)rank);
            if (number == WEIR_ABSENT || !is_present(study, &ranks->each.items[number]))
                list[count++] = rank;
        }
        which = weir_study_text(study, " (%s)", weir_study_rank_list(study, list, count));
        free(list);
    }
    weir_study_note(study, "missing-ranks", "The log lacks %s of %s%s.%s",
                    weir_format_count(missing).text,
                    weir_study_count(study, total, "rank", "ranks"), which, why_missing(study));
}

/* The processes that share a program and a cause for their unseen I/O. */
struct suspect {
    const char *program, *cause;
    int64_t bytes[WEIR_DIRECTIONS];
};

static int by_name(const void *first, const void *second)
{
    const struct suspect *a = first, *b = second;
    int order = strcmp(a->program, b->program);
    return order ? order : strcmp(a->cause, b->cause);
}

static int by_bytes(const void *first, const void *second)
{
    const struct suspect *a = first, *b = second;
    int order = weir_descending((double)weir_both_ways(a->bytes), (double)weir_both_ways(b->bytes));
    return order ? order : by_name(a, b);
}

static void absorb(struct suspect *into, const struct suspect *from)
{
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        weir_add_count(&into->bytes[direction], from->bytes[direction]);
}

static void note_suspect(struct weir_study *study, const struct suspect *suspect)
{
    static const char *const nouns[] = {[WEIR_READ] = "reads", [WEIR_WRITE] = "writes"};
    const char *amount = "";
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        if (suspect->bytes[direction] > 0)
            amount = weir_study_text(study, "%s%s %s of %s", amount, *amount ? " and" : "about",
                                     weir_format_bytes((double)suspect->bytes[direction]).text,
                                     nouns[direction]);
    weir_study_note(study, "unseen-io", "Weir did not see %s by %s%s%s.",
                    *amount ? amount : "an unknown amount of I/O", suspect->program,
                    *suspect->cause ? ": " : "", suspect->cause);
}

static void note_suspects(struct weir_study *study, struct suspect *suspects, size_t count)
{
    qsort(suspects, count, sizeof *suspects, by_name);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        if (by_name(&suspects[distinct - 1], &suspects[i]) == 0)
            absorb(&suspects[distinct - 1], &suspects[i]);
        else
            suspects[distinct++] = suspects[i];
    qsort(suspects, distinct, sizeof *suspects, by_bytes);
    for (size_t i = MOST_SUSPECTS; i < distinct; i++) {
        struct suspect *rest = &suspects[MOST_SUSPECTS - 1];
        absorb(rest, &suspects[i]);
        rest->program = "other programs";
        rest->cause = "";
    }
    for (size_t i = 0; i < distinct && i < MOST_SUSPECTS; i++)
        note_suspect(study, &suspects[i]);
}

/* Launchers count here: the kernel charges an unprofiled child's I/O to whoever waited for it. */
static void note_unseen(struct weir_study *study)
{
    WEIR_VECTOR(struct suspect) suspects = {0};
    for (size_t i = 0; i < study->processes.count; i++) {
        const struct weir_process *process = &study->processes.items[i];
        int64_t bytes = weir_both_ways(process->unseen);
        if (bytes == 0 || (bytes < 0 && !*process->unseen_cause))
            continue;
        struct suspect *suspect = weir_vector_add(&suspects, 1);
        study->prose.lacks_memory |= !suspect;
        if (suspect)
            *suspect = (struct suspect){
                *process->unseen_program ? process->unseen_program
                                         : weir_study_program(study, process->command),
                process->unseen_cause,
                {process->unseen[WEIR_READ], process->unseen[WEIR_WRITE]},
            };
    }
    if (suspects.count)
        note_suspects(study, suspects.items, suspects.count);
    free(suspects.items);
}

static void note_lost_calls(struct weir_study *study)
{
    int64_t lost = 0;
    for (size_t i = 0; i < study->processes.count; i++)
        weir_add_count(&lost, study->processes.items[i].lost_calls);
    if (lost)
        weir_study_note(study, "lost-calls",
                        "%s went uncounted for lack of spool space; --spool chooses its folder.",
                        weir_study_count(study, lost, "call", "calls"));
}

/* At tens of nanoseconds each, this many calls come to a hundredth of the run. */
static void note_formatting(struct weir_study *study)
{
    enum { MANY_PER_SECOND = 200000, LEAST = 100000 };
    const struct weir_summary *summary = &study->summary;
    const struct weir_summary_layer *layer = &study->layers[WEIR_LAYER_STDIO];
    int64_t calls = layer->name ? weir_both_ways(layer->calls) : 0;
    double busiest = (double)calls / (double)(summary->ranks > 0 ? summary->ranks : 1);
    if (study->has_process_times && calls >= LEAST &&
        weir_ratio(busiest, summary->wall_seconds) >= MANY_PER_SECOND)
        weir_study_note(study, "buffered",
                        "Most of %s only filled or emptied a buffer, and were counted but not "
                        "timed. Formatting or parsing their text may cost more than the I/O.",
                        weir_study_count(study, calls, "stdio call", "stdio calls"));
}

void weir_study_gaps(struct weir_study *study)
{
    size_t before = study->prose.notes.count;
    note_missing_ranks(study);
    note_damaged_parts(study);
    note_unseen(study);
    note_lost_calls(study);
    study->has_losses = study->prose.notes.count > before;
    weir_origin_note_gaps(study->log, &study->prose);
    if (study->unknown_records)
        weir_study_note(study, "unknown-values", "The totals leave out unknown values in %s.",
                        weir_study_count(study, study->unknown_records, "record", "records"));
    if (study->mapped_bytes > 0)
        weir_study_note(study, "mapped",
                        "The job mapped %s of files into memory; what moved that way is neither "
                        "counted nor timed.",
                        weir_format_bytes((double)study->mapped_bytes).text);
    note_formatting(study);
    study->has_gaps = study->prose.notes.count > before;
}

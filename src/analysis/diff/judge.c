/* The sentence that sums up a comparison, and the notes on why the runs may not compare. */
#include "analysis/diff/comparison.h"
#include "analysis/origin.h"
#include "weir/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SAME_TIME 0.01

/* The part of the mean rank's time that made over half of the change, if one did. */
static const char *cause(const struct weir_summary *before, const struct weir_summary *after)
{
    static const char *const parts[WEIR_PARTS] = {", mostly outside I/O and MPI", ", mostly in MPI",
                                                  ", mostly in I/O", ", mostly in metadata calls"};
    const double *a = before->split.mean, *b = after->split.mean;
    if (!before->split.is_known || !after->split.is_known ||
        (a[WEIR_PART_MPI] < 0) != (b[WEIR_PART_MPI] < 0))
        return "";
    const char *chief = "";
    double most = 0.5;
    for (enum weir_part part = 0; part < WEIR_PARTS; part++) {
        double share = (b[part] - a[part]) / (after->wall_seconds - before->wall_seconds);
        if (share > most) {
            most = share;
            chief = part == WEIR_PART_COMPUTING && a[WEIR_PART_MPI] < 0 ? ", mostly outside I/O"
                                                                        : parts[part];
        }
    }
    return chief;
}

static const char *verdict(struct weir_comparison *comparison)
{
    const struct weir_summary *before = comparison->summaries[WEIR_BEFORE];
    const struct weir_summary *after = comparison->summaries[WEIR_AFTER];
    double a = before->wall_seconds, b = after->wall_seconds;
    if (a <= 0 || b <= 0)
        return "One of the logs does not tell how long its run took.";
    if (fabs(b - a) < SAME_TIME * a)
        return weir_prose_text(&comparison->prose, "The runs took the same time, within 1%%: %s.",
                               weir_format_duration(b).text);
    const char *amount =
        fmax(a, b) >= 2 * fmin(a, b)
            ? weir_prose_text(&comparison->prose, "%.1f times as %s", fmax(a, b) / fmin(a, b),
                              b < a ? "fast" : "long")
            : weir_prose_text(&comparison->prose, "%s", weir_format_share(fabs(b - a) / a).text);
    return weir_prose_text(&comparison->prose, "B took %s %s than A (%s)%s.",
                           weir_format_duration(fabs(b - a)).text, b < a ? "less" : "more", amount,
                           cause(before, after));
}

/* A summary's notes of these kinds mean that its figures are too low, or coarse. */
static bool is_grave(const struct weir_note *note, double wall)
{
    if (strcmp(note->kind, "whole-seconds") == 0)
        return WEIR_CLOCK_SLACK > SAME_TIME * wall;
    static const char *const kinds[] = {"unfinished", "leftover", "missing-ranks", "unseen-io",
                                        "lost-calls", "partial",  "paused",        "lost-trailer"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(note->kind, kinds[i]) == 0)
            return true;
    return false;
}

void weir_comparison_judge(struct weir_comparison *comparison)
{
    struct weir_prose *prose = &comparison->prose;
    struct weir_summary *const *summaries = comparison->summaries;
    comparison->verdict = verdict(comparison);
    for (enum weir_side side = 0; side < WEIR_SIDES; side++) {
        const struct weir_summary *summary = summaries[side];
        if (summary->status > 0 && !summary->is_unfinished)
            weir_prose_note(prose, "failed", "%c ended with exit status %" PRId64 ".", 'A' + side,
                            summary->status);
        for (size_t i = 0; i < summary->note_count; i++)
            if (is_grave(&summary->notes[i], summary->wall_seconds))
                weir_prose_note(prose, summary->notes[i].kind, "%c: %s", 'A' + side,
                                summary->notes[i].text);
    }
    if (weir_comparison_lacks_mpi(comparison) && comparison->aspects[WEIR_ASPECT_CALLS].each.count)
        weir_prose_note(prose, "mpi",
                        "%c does not tell its time in MPI, so functions and findings on messages "
                        "are left out.",
                        comparison->totals[WEIR_TOTAL_MPI_TIME][WEIR_BEFORE] < 0 ? 'A' : 'B');
    if (summaries[WEIR_BEFORE]->ranks != summaries[WEIR_AFTER]->ranks)
        weir_prose_note(prose, "ranks",
                        "A had %s and B %s. The times of layers, files, calls and regions are "
                        "added up over ranks.",
                        weir_prose_count(prose, summaries[WEIR_BEFORE]->ranks, "rank", "ranks"),
                        weir_format_count(summaries[WEIR_AFTER]->ranks).text);
}

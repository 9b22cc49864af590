/* Words who holds up whom: ranks that wait for each other, and ranks that the rest wait for. */
#include "live/reading.h"

#include "base/rank_list.h"
#include "weir/format.h"

#include <math.h>

enum { MOST_CALLS = 4 };

struct inquiry {
    struct weir_live_job *job;
    struct weir_waits waits;
    bool *is_told, *is_chosen; /* the latter for the note that is being written */
};

static bool waits_for_any(const struct weir_waits *waits, size_t waiter)
{
    for (size_t other = 0; other < waits->count; other++)
        if (weir_waits_for(waits, waiter, other))
            return true;
    return false;
}

/* Whether everything that the rank may be waiting for waits for it in turn. */
static bool is_in_knot(const struct weir_waits *waits, size_t rank)
{
    for (size_t other = 0; other < waits->count; other++)
        if (weir_waits_for(waits, rank, other) &&
            (waits->is_open[other] || !weir_waits_for(waits, other, rank)))
            return false;
    return weir_waits_for(waits, rank, rank);
}

static bool is_waited_for(const struct weir_waits *waits, size_t rank)
{
    for (size_t waiter = 0; waiter < waits->count; waiter++)
        if (weir_waits_for(waits, waiter, rank))
            return true;
    return false;
}

static bool is_holder(const struct weir_waits *waits, size_t rank)
{
    return !waits_for_any(waits, rank) && is_waited_for(waits, rank);
}

/* Writes the ranks that wait for the chosen ones, and a verb. Returns whether there are any. */
static bool put_waiters(const struct inquiry *inquiry, const char *start, FILE *out)
{
    const struct weir_waits *waits = &inquiry->waits;
    WEIR_VECTOR(int64_t) ranks = {0};
    for (size_t waiter = 0; waiter < waits->count; waiter++) {
        bool does = false;
        for (size_t other = 0; !does && other < waits->count; other++)
            does = inquiry->is_chosen[other] && weir_waits_for(waits, waiter, other);
        if (does && !inquiry->is_chosen[waiter])
            *weir_append(&ranks) = waits->ranks[waiter].rank;
    }
    if (ranks.count)
        fprintf(out, "%sR%s wait%s for", start, weir_rank_list(ranks.items, ranks.count).text + 1,
                ranks.count == 1 ? "s" : "");
    free(ranks.items);
    return ranks.count;
}

static void put_call(const struct weir_live_call *call, FILE *out)
{
    char *text = weir_live_call_spell(call);
    fprintf(out, "in %s", text);
    free(text);
}

static void put_knot(const struct inquiry *inquiry, struct weir_live_note *note, FILE *out)
{
    const struct weir_live_process *ranks = inquiry->waits.ranks;
    bool is_alone = note->ranks.count == 1;
    double seconds = INFINITY;
    for (size_t i = 0; i < inquiry->waits.count; i++)
        seconds = inquiry->is_chosen[i] ? fmin(seconds, ranks[i].call.seconds) : seconds;
    fprintf(out, "R%s %s, and %s for %s",
            weir_rank_list(note->ranks.items, note->ranks.count).text + 1,
            is_alone ? "waits for itself" : "wait for each other", is_alone ? "has" : "have",
            weir_format_duration(seconds).text);
    for (size_t i = 0, told = 0; i < inquiry->waits.count && told < MOST_CALLS; i++) {
        if (!inquiry->is_chosen[i])
            continue;
        fprintf(out, "%s rank %d is ", told++ ? ";" : ":", ranks[i].rank);
        put_call(&ranks[i].call, out);
    }
    fputs(note->ranks.count > MOST_CALLS ? "; ..." : ".", out);
    if (put_waiters(inquiry, " ", out))
        fputs(is_alone ? " it." : " them.", out);
}

static void put_holders(const struct inquiry *inquiry, struct weir_live_note *note,
                        const struct weir_live_process *first, FILE *out)
{
    bool is_alone = note->ranks.count == 1;
    put_waiters(inquiry, "", out);
    fprintf(out, " %s, which ", weir_rank_list(note->ranks.items, note->ranks.count).text);
    if (!first->is_running)
        fprintf(out, "%s ended", is_alone ? "has" : "have");
    else if (!first->call.function)
        fprintf(out, "%s in no MPI or file call", is_alone ? "is" : "are");
    else if (!is_alone)
        fprintf(out, "are in %s", first->call.function);
    else if (fputs("is ", out) >= 0)
        put_call(&first->call, out);
    fputc('.', out);
}

static bool is_alike(const struct weir_live_process *a, const struct weir_live_process *b)
{
    const char *first = a->call.function, *second = b->call.function;
    return a->is_running == b->is_running &&
           (first && second ? strcmp(first, second) == 0 : first == second);
}

static void tell(struct inquiry *inquiry, size_t first, bool is_knot)
{
    const struct weir_waits *waits = &inquiry->waits;
    struct weir_live_note *note =
        weir_live_note(&inquiry->job->notes, is_knot ? "mutual-wait" : "held-up", NULL);
    for (size_t i = 0; i < waits->count; i++) {
        inquiry->is_chosen[i] =
            is_knot ? weir_waits_for(waits, first, i)
                    : is_alike(&waits->ranks[first], &waits->ranks[i]) && is_holder(waits, i);
        inquiry->is_told[i] |= inquiry->is_chosen[i];
        if (inquiry->is_chosen[i])
            *weir_append(&note->ranks) = waits->ranks[i].rank;
    }
    size_t size;
    FILE *out = weir_sure(open_memstream(&note->text, &size));
    if (inquiry->job->worlds > 1)
        fprintf(out, "World %zu: ", waits->ranks->world);
    if (is_knot)
        put_knot(inquiry, note, out);
    else
        put_holders(inquiry, note, &waits->ranks[first], out);
    if (fclose(out) != 0)
        weir_sure(NULL);
}

static void explain_world(struct weir_live_job *job, const struct weir_live_process *ranks,
                          size_t count)
{
    bool *flags = weir_sure(calloc(2 * count, sizeof *flags));
    struct inquiry inquiry = {job, weir_waits_find(ranks, count), flags, flags + count};
    for (size_t i = 0; i < count; i++)
        if (!inquiry.is_told[i] && is_in_knot(&inquiry.waits, i))
            tell(&inquiry, i, true);
    for (size_t i = 0; i < count; i++)
        if (!inquiry.is_told[i] && is_holder(&inquiry.waits, i))
            tell(&inquiry, i, false);
    weir_waits_free(&inquiry.waits);
    free(flags);
}

void weir_live_explain(struct weir_live_job *job)
{
    const struct weir_live_process *all = job->processes.items;
    for (size_t first = 0, end; first < job->processes.count && all[first].ranks; first = end) {
        for (end = first + 1; end < job->processes.count && all[end].world == all[first].world;)
            end++;
        explain_world(job, all + first, end - first);
    }
}

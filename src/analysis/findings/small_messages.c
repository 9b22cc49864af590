/* So many small messages that the time goes to their latency, and not to their bytes. */
#include "analysis/call_totals.h"
#include "analysis/findings/messages.h"
#include "weir/format.h"

#include <math.h>
#include <string.h>

enum { SMALL_CLASSES = 2 /* up to 1 KiB */, LEAST_PER_RANK = 1000, LEAST_PER_SECOND = 2000 };

static int64_t small_calls(const struct weir_call_total *total)
{
    int64_t calls = 0;
    for (size_t i = 0; i < SMALL_CLASSES && i < total->size_count; i++)
        weir_add_count(&calls, total->sizes[i]);
    return calls;
}

static const char *function_of(const struct weir_call_total *total)
{
    return total->place.function && *total->place.function ? total->place.function : total->name;
}

static double bytes_of(const struct weir_call_total *total)
{
    return (double)(total->bytes >= 0     ? total->bytes
                    : total->sent > 0     ? total->sent
                    : total->received > 0 ? total->received
                                          : 0);
}

static const char *advice(const char *function)
{
    if (strcasestr(function, "reduce") || strcasestr(function, "scan") ||
        strstr(function, "_to_all"))
        return "Reduce many values in one call on an array, or reduce less often.";
    if (strcasestr(function, "send") || strcasestr(function, "recv"))
        return "Gather what goes to one peer into one buffer, or one datatype, and send it once. "
               "Aim for 64 KiB or more in a message.";
    return "Pass whole arrays in one call, and not an item at a time.";
}

static void judge(struct weir_inquiry *inquiry, const struct weir_call_totals *totals,
                  double available)
{
    const struct weir_summary *summary = &inquiry->study->summary;
    const struct weir_call_total *chief = NULL;
    double ranks = (double)summary->ranks, calls = 0, small = 0, large = 0, bytes = 0;
    for (size_t i = 0; i < totals->each.count; i++) {
        const struct weir_call_total *total = &totals->each.items[i];
        if (strstr(function_of(total), "MPI_File_") || !total->size_count)
            continue;
        bool is_small = small_calls(total) > total->calls / 2;
        *(is_small ? &small : &large) += fmax(total->seconds, 0);
        bytes += bytes_of(total);
        if (!is_small)
            continue;
        calls += (double)small_calls(total);
        /* The sender is where messages can be joined. */
        if (!chief || small_calls(total) > small_calls(chief) ||
            (small_calls(total) == small_calls(chief) && total->sent > chief->sent))
            chief = total;
    }
    if (!chief || calls / ranks < fmax(LEAST_PER_RANK, LEAST_PER_SECOND * summary->wall_seconds))
        return;
    /* Waits have no bytes, and are shared out as the time of the calls that do. */
    double part = small + large > 0 ? small / (small + large) : 0;
    double seconds =
        fmin(available * part, available - bytes / ranks / WEIR_MESSAGE_BYTES_PER_SECOND);
    struct weir_finding finding =
        weir_finding_of(fmin(seconds, calls / ranks * WEIR_SLOW_MESSAGE_SECONDS));
    finding.site = strstr(chief->name, " at ") ? chief->name : NULL;
    finding.text = weir_inquiry_text(
        inquiry, "%s was called %s times, with %s on average%s.",
        finding.site ?: function_of(chief), weir_format_count(chief->calls).text,
        weir_format_bytes(bytes_of(chief) / fmax((double)chief->calls, 1)).text,
        calls > 1.1 * (double)chief->calls
            ? weir_inquiry_text(inquiry, "; in all, %s calls passed 1 KiB or less",
                                weir_format_count((int64_t)fmin(calls, 9e18)).text)
            : "");
    finding.change = advice(function_of(chief));
    weir_inquiry_report(inquiry, finding);
}

bool weir_find_small_messages(struct weir_inquiry *inquiry, struct weir_error *error)
{
    struct weir_study *study = inquiry->study;
    double available = weir_study_exchange_seconds(study);
    if (!weir_inquiry_matters(inquiry, available))
        return true;
    struct weir_call_totals totals = {0};
    struct weir_prose prose = {0};
    bool is_read = weir_call_totals_read(&totals, study->log, "SITE", &prose, error) &&
                   weir_call_totals_read_autoperf(&totals, study->log, &prose, error);
    if (is_read)
        judge(inquiry, &totals, available);
    weir_call_totals_free(&totals);
    study->prose.lacks_memory |= prose.lacks_memory;
    weir_prose_free(&prose);
    return is_read;
}

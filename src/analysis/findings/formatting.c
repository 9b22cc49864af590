/* Output whose time goes to making it, between the writes or inside the stream's buffer. */
#include "analysis/findings/claim.h"
#include "analysis/scan.h"
#include "weir/format.h"

#include <math.h>
#include <string.h>

enum { LEAST_BYTES = 256 * WEIR_KIB, LEAST_CALLS = 100000, TINY = 128 };

/* A job that read this much for each byte it wrote may only have passed text on, as sort does. */
#define FILTER_RATIO 0.2

/* How much text a byte of a compressed file may hold. */
enum { UNPACKING = 100 };

/* What a call that only fills a buffer takes: at least, and at most. */
#define QUICKEST_CALL 1e-8
#define SLOWEST_CALL 1e-6

/* Reading back its own output does not make it one. */
static bool is_filter(const struct weir_inquiry *inquiry, const struct weir_series *series)
{
    double own = (double)series->at[WEIR_AT_POSIX].bytes[WEIR_READ] +
                 (double)series->at[WEIR_AT_STDIO].bytes[WEIR_READ];
    return inquiry->input_bytes - own >= FILTER_RATIO * (double)inquiry->output_bytes;
}

static struct weir_claim assess_text(const struct weir_inquiry *inquiry,
                                     const struct weir_series *series, struct weir_view view)
{
    const struct weir_sums *text = &series->at[view.level];
    int64_t bytes = text->bytes[WEIR_WRITE], written = series->at[WEIR_AT_POSIX].bytes[WEIR_WRITE];
    weir_add_count(&written, series->at[WEIR_AT_STDIO].bytes[WEIR_WRITE]);
    /* A few stretches can have the right pace by chance. */
    if (bytes < written / 4 || (text->printed < bytes / 2 && is_filter(inquiry, series)))
        return (struct weir_claim){0};
    return (struct weir_claim){.seconds = text->wall, .count = bytes, .bytes = written};
}

static bool word_text(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                      struct weir_view view, struct weir_finding *finding)
{
    (void)view;
    finding->text = weir_inquiry_text(
        inquiry, "Turning numbers into %s of text for %s took about %s, between the writes.",
        weir_format_bytes((double)claim->bytes).text, claim->where,
        weir_format_duration(claim->seconds).text);
    finding->change = "Write the numbers in binary (fwrite of whole arrays, numpy.save, HDF5, or "
                      "the program's binary format), or write them less often.";
    return true;
}

/* Darshan times each call on a stream, formatting included. Weir only counts them. */
static struct weir_claim assess_calls(const struct weir_inquiry *inquiry,
                                      const struct weir_series *series, struct weir_view view)
{
    const struct weir_sums *sums = &series->at[view.level];
    int64_t calls = sums->calls[WEIR_WRITE], bytes = sums->bytes[WEIR_WRITE];
    double size = weir_mean(bytes, calls), seconds = sums->seconds[WEIR_WRITE];
    struct weir_claim claim = {.count = calls, .bytes = bytes};
    if (!calls || size > TINY || (double)sums->flushes + (double)sums->seeks > (double)calls / 100)
        return (struct weir_claim){0};
    if (!inquiry->study->has_process_times) {
        claim.seconds = weir_sums_wall(sums, fmin(seconds, SLOWEST_CALL * (double)calls));
    } else if (size >= 2 && !series->at[WEIR_AT_TEXT].files && seconds > 0 &&
               seconds < 10 * QUICKEST_CALL * (double)calls && !is_filter(inquiry, series)) {
        /* Single characters may have been put inline, and slow calls are not buffered. */
        claim.seconds = weir_sums_wall(sums, seconds) / seconds * QUICKEST_CALL * (double)calls;
    }
    return claim;
}

static bool word_calls(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                       struct weir_view view, struct weir_finding *finding)
{
    (void)view;
    finding->text = weir_inquiry_text(
        inquiry, "%s was put together from %s buffered writes of %s each, on average.",
        claim->where, weir_format_count(claim->count).text,
        weir_format_bytes(weir_mean(claim->bytes, claim->count)).text);
    finding->change = weir_inquiry_text(
        inquiry, "Write whole arrays in binary, with one fwrite for each.%s",
        inquiry->study->has_process_times ? ""
                                          : " Darshan cannot tell whether the stream has a full "
                                            "buffer: if not, give it one with setvbuf.");
    return true;
}

struct piped {
    int64_t bytes;
    double *total;
};

static bool add_piped(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)cursor, (void)error;
    const struct piped *piped = context;
    *piped->total += fmax((double)piped->bytes, 0);
    return true;
}

static bool is_compressed(const struct weir_inquiry *inquiry, const struct weir_series *series)
{
    static const char *const endings[] = {".gz",  ".tgz", ".bz2", ".xz",
                                          ".zst", ".zip", ".lz4", ".7z"};
    const char *name = weir_log_find_name(inquiry->study->log, series->example);
    const char *dot = name ? strrchr(name, '.') : NULL;
    for (size_t i = 0; dot && i < sizeof endings / sizeof *endings; i++)
        if (strcasecmp(dot, endings[i]) == 0)
            return true;
    return false;
}

/* Adds up what the job read from pipes and from files of its own, and what it wrote to files. */
static bool weigh_flows(struct weir_inquiry *inquiry, struct weir_error *error)
{
    bool has_candidate = false;
    for (size_t i = 0; i < inquiry->catalog.each.count; i++) {
        const struct weir_series *series = &inquiry->catalog.each.items[i];
        has_candidate |= series->at[WEIR_AT_TEXT].files || series->at[WEIR_AT_STDIO].files;
        if (series->marks & WEIR_MARK_SYSTEM || weir_series_is_python(inquiry, series))
            continue;
        double growth = is_compressed(inquiry, series) ? UNPACKING : 1;
        for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++) {
            inquiry->input_bytes += (double)series->at[level].bytes[WEIR_READ] * growth;
            weir_add_count(&inquiry->output_bytes, series->at[level].bytes[WEIR_WRITE]);
        }
    }
    static const struct weir_field fields[] = {WEIR_FIELD("PIPE_BYTES_READ", piped, bytes), {0}};
    struct piped row = {.total = &inquiry->input_bytes};
    struct weir_scan scan = {"PROCESS", "PROCESS_", WEIR_RECORDS, fields, &row, add_piped, &row};
    return !has_candidate || weir_scan_run(inquiry->study->log, &scan, error);
}

bool weir_find_formatting(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant text = {assess_text, word_text, LEAST_BYTES,
                                              .is_symptom = false};
    static const struct weir_claimant calls = {assess_calls, word_calls, LEAST_CALLS,
                                               .is_symptom = false};
    return weigh_flows(inquiry, error) &&
           weir_claims_report(inquiry, &text,
                              (struct weir_view){.level = WEIR_AT_TEXT, .is_untimed = true},
                              error) &&
           weir_claims_report(inquiry, &calls,
                              (struct weir_view){.level = WEIR_AT_STDIO, .is_untimed = true},
                              error);
}

/* Names and bounds that findings on files share. */
#include "analysis/findings/rule.h"
#include "analysis/pattern.h"
#include "analysis/phrase.h"

#include <math.h>
#include <string.h>

double weir_inquiry_io_seconds(const struct weir_inquiry *inquiry)
{
    const struct weir_study *study = inquiry->study;
    double seconds = study->summary.io.slowest_seconds;
    /* Without MPI the slowest is one process, and the one rank has the chain of them all. */
    if (!study->summary.has_ranks && study->ranks.each.count)
        seconds = fmax(seconds, weir_rank_seconds(study, study->ranks.each.items));
    return fmax(seconds, 0);
}

const char *weir_series_name(struct weir_inquiry *inquiry, const struct weir_series *series)
{
    struct weir_study *study = inquiry->study;
    const char *name = weir_file_name(study->log, series->example, &study->prose);
    const char *slash = strrchr(name, '/');
    if (!series->has_many_names)
        return name;
    if (series->grouping != WEIR_BY_PATTERN) {
        int length = slash && series->grouping == WEIR_BY_FOLDER ? (int)(slash - name) + 1 : 0;
        return weir_inquiry_text(inquiry, "%.*s*", length, name);
    }
    char *pattern = (char *)weir_inquiry_text(inquiry, "%s", name);
    size_t kept = strnlen(name, series->shared_length);
    if (*pattern)
        weir_pattern_write(name + kept, pattern + kept);
    return pattern;
}

bool weir_series_is_one_file(const struct weir_series *series)
{
    return (double)series->largest.bytes >
           0.9 * (double)weir_both_ways(series->at[WEIR_AT_POSIX].bytes);
}

const char *weir_series_chief_name(struct weir_inquiry *inquiry, const struct weir_series *series)
{
    struct weir_study *study = inquiry->study;
    return weir_series_is_one_file(series)
               ? weir_file_name(study->log, series->largest.id, &study->prose)
               : weir_series_name(inquiry, series);
}

const char *weir_inquiry_quote(struct weir_inquiry *inquiry, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789/._-+:,@";
    if (*text && !text[strspn(text, plain)])
        return text;
    struct weir_phrase phrase = {0};
    weir_phrase_add(&phrase, "'");
    for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
        weir_phrase_add(&phrase, "%.*s'\\''", (int)(quote - text), text);
    weir_phrase_add(&phrase, "%s'", text);
    return weir_phrase_keep(&phrase, &inquiry->study->prose);
}

bool weir_inquiry_is_python(const struct weir_inquiry *inquiry)
{
    const char *command = inquiry->study->summary.command;
    return strstr(command, "python") || strstr(command, ".py");
}

/* Large files that many ranks share, on too few of Lustre's storage targets. */
#include "analysis/findings/suspects.h"
#include "weir/format.h"
#include "weir/stripes.h"

#include <math.h>
#include <string.h>

#define BYTES_PER_STRIPE 0x1p30
#define BUSY_TARGET 20e6 /* bytes a second; at less, something else held the file up */

enum { MOST_STRIPES = 32, LEAST_GAIN = 4, LEAST_REQUEST = 64 << 10 };

static double size_of(const struct weir_series *series)
{
    return fmin((double)series->largest.extent, (double)series->largest.bytes);
}

static double moving_seconds(const struct weir_series *series)
{
    const struct weir_sums *posix = &series->at[WEIR_AT_POSIX];
    return weir_sums_wall(posix, posix->seconds[WEIR_READ] + posix->seconds[WEIR_WRITE]);
}

/* A power of two: one for each GiB, and no more than there are ranks to feed them. */
static double stripes_wanted(const struct weir_series *series)
{
    const struct weir_sums *posix = &series->at[WEIR_AT_POSIX], *mpiio = &series->at[WEIR_AT_MPIIO];
    double bytes = (double)weir_both_ways(posix->bytes);
    if (posix->data_files < 1 || bytes < LEAST_REQUEST * (double)weir_both_ways(posix->calls))
        return 0;
    double ranks = (double)posix->data_users / (double)posix->data_files;
    if (mpiio->files > 0)
        ranks = fmax(ranks, (double)mpiio->users / (double)mpiio->files);
    double wanted = fmin(fmin(ranks, MOST_STRIPES), size_of(series) / BYTES_PER_STRIPE);
    return exp2(floor(log2(fmax(wanted, 1))));
}

/* Of a layout in several components, the one that holds the middle of the file. */
static double stripes_of(const struct weir_series *series, const struct weir_stripes *stripes)
{
    const struct weir_striping *striping = weir_stripes_find(stripes, series->largest.id);
    size_t count = 0;
    for (size_t i = 0; striping && i < striping->count; i++)
        if ((double)striping->components[i].start <= size_of(series) / 2)
            count = striping->components[i].target_count;
    return (double)count;
}

static const char *cure(struct weir_inquiry *inquiry, const struct weir_series *series, int wanted)
{
    const char *name =
        weir_file_name(inquiry->study->log, series->largest.id, &inquiry->study->prose);
    const char *slash = strrchr(name, '/');
    const char *folder =
        slash && *name == '/'
            ? weir_inquiry_text(inquiry, "%.*s", (int)(slash - name) + (slash == name), name)
            : ".";
    if (series->at[WEIR_AT_POSIX].bytes[WEIR_WRITE] <= 0)
        return weir_inquiry_text(
            inquiry, "Spread %s over more targets: lfs migrate -c %d %s",
            weir_series_is_one_file(series) ? "it" : "each file", wanted,
            weir_inquiry_quote(inquiry,
                               *name == '/' ? name : weir_inquiry_text(inquiry, "./%s", name)));
    return weir_inquiry_text(
        inquiry, "%s before the file is made, run: lfs setstripe -c %d %s",
        series->at[WEIR_AT_MPIIO].files > 0
            ? weir_inquiry_text(inquiry, "Give the hint striping_factor=%d; or,", wanted)
            : "Once,",
        wanted, weir_inquiry_quote(inquiry, folder));
}

static struct weir_suspect assess(const struct weir_inquiry *inquiry, size_t number,
                                  const void *stripes)
{
    const struct weir_series *series = &inquiry->catalog.each.items[number];
    double wanted = stripes_wanted(series), count = stripes_of(series, stripes);
    double bytes = (double)weir_both_ways(series->at[WEIR_AT_POSIX].bytes);
    double seconds = moving_seconds(series);
    if (count < 1 || wanted < LEAST_GAIN * count || bytes < BUSY_TARGET * count * seconds)
        return (struct weir_suspect){0};
    return (struct weir_suspect){series,
                                 seconds * (1 - fmax(count / wanted, 1.0 / WEIR_MOST_SPEEDUP))};
}

static bool word(struct weir_inquiry *inquiry, size_t number, const void *stripes,
                 struct weir_finding *finding, struct weir_error *error)
{
    (void)error;
    const struct weir_series *series = &inquiry->catalog.each.items[number];
    double bytes = (double)weir_both_ways(series->at[WEIR_AT_POSIX].bytes);
    double count = stripes_of(series, stripes);
    bool is_one = weir_series_is_one_file(series);
    finding->file = weir_series_chief_name(inquiry, series);
    finding->text = weir_inquiry_text(
        inquiry, "%s %s ha%s a stripe count of %.0f, so %s went through %s%s at %s.",
        is_one ? "A shared file of" : "Shared files of up to",
        weir_format_bytes(size_of(series)).text, is_one ? "s" : "ve", count,
        weir_format_bytes(bytes).text, count > 1 ? "so few storage targets" : "one storage target",
        is_one ? "" : " a file", weir_format_rate(bytes / moving_seconds(series)).text);
    finding->change = cure(inquiry, series, (int)stripes_wanted(series));
    return true;
}

bool weir_find_stripe_count(struct weir_inquiry *inquiry, struct weir_error *error)
{
    bool has_large_files = false;
    for (size_t i = 0; i < inquiry->catalog.each.count; i++)
        has_large_files |= stripes_wanted(&inquiry->catalog.each.items[i]) >= LEAST_GAIN;
    if (!has_large_files)
        return true;
    struct weir_stripes *stripes = weir_stripes_new(inquiry->study->log, error);
    if (!stripes)
        return false;
    struct weir_suspects suspects = {
        inquiry->catalog.each.count, stripes,          assess, word, "more file or series",
        "more files or series",      .is_cause = false};
    bool is_done = weir_suspects_report(inquiry, &suspects, error);
    weir_stripes_free(stripes);
    return is_done;
}

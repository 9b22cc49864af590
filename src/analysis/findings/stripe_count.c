/* Large files that many ranks share, on too few of Lustre's storage targets. */
#include "analysis/findings/rule.h"
#include "weir/format.h"
#include "weir/stripes.h"

#include <math.h>
#include <string.h>

#define BYTES_PER_STRIPE 0x1p30
#define BUSY_TARGET 20e6 /* bytes a second; at less, something else held the file up */

enum { MOST_STRIPES = 32, LEAST_GAIN = 4, LEAST_REQUEST = 64 << 10 };

static double size_of(const struct weir_sums *posix)
{
    return fmax((double)posix->extent[WEIR_READ], (double)posix->extent[WEIR_WRITE]) /
           (double)posix->data_files;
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
    double size = fmin(size_of(posix), bytes / (double)posix->data_files);
    return exp2(floor(log2(fmax(fmin(fmin(ranks, MOST_STRIPES), size / BYTES_PER_STRIPE), 1))));
}

/* Of a layout in several components, the one that holds the middle of the file. */
static double stripes_of(const struct weir_striping *striping, double size)
{
    size_t count = 0;
    for (size_t i = 0; striping && i < striping->count; i++)
        if ((double)striping->components[i].start <= size / 2)
            count = striping->components[i].target_count;
    return (double)count;
}

static const char *cure(struct weir_inquiry *inquiry, const struct weir_series *series, int wanted)
{
    const char *name = weir_file_name(inquiry->study->log, series->example, &inquiry->study->prose);
    const char *slash = strrchr(name, '/');
    const char *folder =
        slash && *name == '/'
            ? weir_inquiry_text(inquiry, "%.*s", (int)(slash - name) + (slash == name), name)
            : ".";
    if (series->at[WEIR_AT_POSIX].bytes[WEIR_WRITE] <= 0)
        return weir_inquiry_text(
            inquiry, "Spread %s over more targets: lfs migrate -c %d %s",
            series->has_many_names ? "each file" : "it", wanted,
            weir_inquiry_quote(inquiry,
                               *name == '/' ? name : weir_inquiry_text(inquiry, "./%s", name)));
    return weir_inquiry_text(
        inquiry, "%s before the file is made, run: lfs setstripe -c %d %s",
        series->at[WEIR_AT_MPIIO].files > 0
            ? weir_inquiry_text(inquiry, "Give the hint striping_factor=%d; or,", wanted)
            : "Once,",
        wanted, weir_inquiry_quote(inquiry, folder));
}

static void judge(struct weir_inquiry *inquiry, const struct weir_series *series,
                  const struct weir_stripes *stripes, double seconds)
{
    const struct weir_sums *posix = &series->at[WEIR_AT_POSIX];
    double wanted = stripes_wanted(series), bytes = (double)weir_both_ways(posix->bytes);
    double count = stripes_of(weir_stripes_find(stripes, series->example), size_of(posix));
    if (count < 1 || wanted < LEAST_GAIN * count || bytes / seconds / count < BUSY_TARGET)
        return;
    struct weir_finding finding =
        weir_finding_of(seconds * (1 - fmax(count / wanted, 1.0 / WEIR_MOST_SPEEDUP)));
    finding.file = weir_series_name(inquiry, series);
    finding.text = weir_inquiry_text(
        inquiry, "%s of %s has a stripe count of %.0f, so %s went through %s at %s.",
        series->has_many_names ? "Each shared file" : "A shared file",
        weir_format_bytes(size_of(posix)).text, count, weir_format_bytes(bytes).text,
        count > 1 ? "so few storage targets" : "one storage target",
        weir_format_rate(bytes / seconds).text);
    finding.change = cure(inquiry, series, (int)wanted);
    weir_inquiry_report(inquiry, finding);
}

bool weir_find_stripe_count(struct weir_inquiry *inquiry, struct weir_error *error)
{
    struct weir_stripes *stripes = NULL;
    for (size_t i = 0; i < inquiry->catalog.each.count; i++) {
        const struct weir_series *series = &inquiry->catalog.each.items[i];
        const struct weir_sums *posix = &series->at[WEIR_AT_POSIX];
        double seconds =
            weir_sums_wall(posix, posix->seconds[WEIR_READ] + posix->seconds[WEIR_WRITE]);
        if (!weir_inquiry_matters(inquiry, seconds) || stripes_wanted(series) < LEAST_GAIN)
            continue;
        if (!stripes && !(stripes = weir_stripes_new(inquiry->study->log, error)))
            return false;
        judge(inquiry, series, stripes, seconds);
    }
    if (stripes)
        weir_stripes_free(stripes);
    return true;
}

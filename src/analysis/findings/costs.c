/* The model that splits a series' time among its calls, and the traits that several rules ask for.
 */
#include "analysis/findings/claim.h"

#include <math.h>
#include <string.h>

/* A call costs as much as moving this many bytes, and a sync as much as this many calls. */
enum { LOCAL_CALL = 3 * WEIR_KIB, REMOTE_CALL = 64 * WEIR_KIB, CALLS_IN_SYNC = 100 };

/* Of the time of an open, which has to walk a path. */
#define SEEK_WEIGHT 0.1

static double call_bytes(const struct weir_series *series)
{
    return series->is_remote ? REMOTE_CALL : LOCAL_CALL;
}

double weir_series_overhead(const struct weir_series *series, double size)
{
    double small = series->is_remote ? 256 * WEIR_KIB : 32 * WEIR_KIB;
    return size <= small ? call_bytes(series) / (call_bytes(series) + size) : 0;
}

bool weir_series_is_reshaped(const struct weir_series *series, enum weir_direction way)
{
    const struct weir_sums *mpiio = &series->at[WEIR_AT_MPIIO];
    return weir_both_ways(mpiio->calls) > 0 &&
           series->at[WEIR_AT_POSIX].calls[way] / 4 > mpiio->calls[way];
}

struct weir_costs weir_costs_of(const struct weir_series *series, enum weir_level level,
                                enum weir_direction way)
{
    const struct weir_sums *sums = &series->at[level], *mpiio = &series->at[WEIR_AT_MPIIO];
    double wall = weir_sums_wall(sums, sums->seconds[way]);
    /* MPI-IO's own time goes with the calls. That of a collective call may be waiting. */
    if (level == WEIR_AT_POSIX && mpiio->independent[way] == mpiio->calls[way] &&
        !weir_series_is_reshaped(series, way))
        wall = fmax(wall, weir_sums_wall(mpiio, mpiio->seconds[way]));
    double call = call_bytes(series);
    double syncs = way == WEIR_WRITE ? (double)sums->syncs : 0;
    double weight =
        (double)sums->bytes[way] + call * ((double)sums->calls[way] + CALLS_IN_SYNC * syncs);
    double byte = weight > 0 && !sums->lacks_bytes ? wall / weight : 0;
    return (struct weir_costs){byte * call, byte, byte * call * CALLS_IN_SYNC};
}

bool weir_series_is_folded(const struct weir_series *series)
{
    return series->marks & (WEIR_MARK_SYSTEM | WEIR_MARK_OVERFLOW);
}

/* Where a stream has seeks enough for one direction only, they go with the one whose calls are
 * nearer in number, or else with the reads. Their time cannot tell, as a seek fills the buffer. */
static bool follows_seeks(const struct weir_sums *sums, enum weir_direction way)
{
    double seeks = (double)sums->seeks;
    double reads = (double)sums->calls[WEIR_READ], writes = (double)sums->calls[WEIR_WRITE];
    enum weir_direction nearer =
        fabs(seeks - writes) + seeks / 10 < fabs(seeks - reads) ? WEIR_WRITE : WEIR_READ;
    return seeks >= 0.9 * (way == nearer ? (double)sums->calls[way] : reads + writes);
}

/* Each large write is followed by a step back with a tiny one, and nothing else is written twice.
 */
bool weir_series_is_patched(const struct weir_series *series)
{
    const struct weir_sums *sums = &series->at[WEIR_AT_POSIX];
    const int64_t *sizes = sums->sizes[WEIR_WRITE];
    double back = (double)sums->calls[WEIR_WRITE] - (double)sums->sequential[WEIR_WRITE];
    double large = weir_sums_bulk_calls(sums, WEIR_WRITE);
    return back >= 0.9 * large && back <= (double)sizes[0] + (double)sums->opens &&
           weir_mean(sums->bytes[WEIR_WRITE], sums->calls[WEIR_WRITE]) > 10 * WEIR_KIB &&
           (double)sums->bytes[WEIR_WRITE] <= 1.1 * (double)sums->extent[WEIR_WRITE];
}

/* Half of all random jumps go back. So does the first access after each open. */
bool weir_series_is_random(const struct weir_series *series, enum weir_level level,
                           enum weir_direction way)
{
    enum { LEAST_PLACES = 16, LEAST_SEEKS = 2000 };
    const struct weir_sums *sums = &series->at[level];
    double calls = (double)sums->calls[way], size = weir_mean(sums->bytes[way], sums->calls[way]);
    if (weir_series_is_folded(series) || size >= WEIR_MIB ||
        weir_mean(sums->extent[way], sums->data_files) < LEAST_PLACES * size)
        return false;
    if (level == WEIR_AT_STDIO)
        return follows_seeks(sums, way) &&
               weir_mean(sums->seeks, sums->opens > 0 ? sums->opens : 1) >= LEAST_SEEKS;
    if (way == WEIR_WRITE && weir_series_is_patched(series))
        return false;
    return calls - (double)sums->sequential[way] - (double)sums->opens >= calls / 5;
}

bool weir_series_is_python(const struct weir_inquiry *inquiry, const struct weir_series *series)
{
    static const char *const signs[] = {"/lib/python", "/lib64/python", "/site-packages",
                                        "/dist-packages", "/__pycache__"};
    const char *name = weir_log_find_name(inquiry->study->log, series->example);
    /* An import writes nothing but its cache. An installer does. */
    if (name && series->at[WEIR_AT_POSIX].bytes[WEIR_WRITE] > 0 && !strstr(name, "/__pycache__"))
        return false;
    for (size_t i = 0; name && i < sizeof signs / sizeof *signs; i++)
        if (strstr(name, signs[i]))
            return true;
    return false;
}

double weir_series_name_seconds(const struct weir_series *series)
{
    double seconds = 0;
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_META; level++) {
        const struct weir_sums *sums = &series->at[level];
        double named = (double)sums->opens + (double)sums->stats;
        double share = sums->seeks ? named / (named + SEEK_WEIGHT * (double)sums->seeks) : 1;
        seconds += weir_sums_wall(sums, sums->seconds[WEIR_TASK_METADATA] * share);
    }
    return seconds;
}

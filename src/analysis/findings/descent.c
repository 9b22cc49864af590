/* Judges one direction of a series by its sums at MPI-IO and at POSIX. */
#include "analysis/findings/descent.h"

#include <math.h>

#define LEAST_GROWTH 1.5
#define DENSE 0.75  /* of the file's extent */
#define STRIDED 0.8 /* of the calls, that skip ahead */
/* What ranks take to pass their pieces to an aggregator. */
#define EXCHANGE_SECONDS_PER_PIECE 0.5e-6
#define EXCHANGE_BYTES_PER_SECOND 0x1p30

enum { LEAST_SPLIT = 8, LEAST_CALLS = 256 };

/* A 2.x log has only the classes of the sizes, whose upper edges give a bound. */
static double asked_bytes(const struct weir_sums *mpiio, enum weir_direction way)
{
    static const double edges[WEIR_SIZE_BINS] = {100,    0x1p10, 0xap10,  0x64p10, 0x1p20,
                                                 0x4p20, 0xap20, 0x64p20, 0x1p30,  0x1p40};
    if (!mpiio->lacks_bytes)
        return (double)mpiio->bytes[way];
    double bytes = 0;
    for (int bin = 0; bin < WEIR_SIZE_BINS; bin++)
        bytes += edges[bin] * (double)mpiio->sizes[way][bin];
    return bytes;
}

/* Beside its collective calls, a library makes small independent ones for its metadata. */
static bool is_collective(const struct weir_sums *mpiio, enum weir_direction way)
{
    double bulk = weir_sums_bulk_calls(mpiio, way);
    return (double)mpiio->collective[way] * 2 >= (bulk > 0 ? bulk : (double)mpiio->calls[way]);
}

static enum weir_fault fault_of(const struct weir_descent *descent, bool is_small)
{
    const struct weir_sums *mpiio = &descent->series->at[WEIR_AT_MPIIO];
    const struct weir_sums *posix = &descent->series->at[WEIR_AT_POSIX];
    enum weir_direction way = descent->way;
    bool is_shared = mpiio->users / 2 >= mpiio->files;
    bool is_dense =
        fmin(descent->asked_bytes, descent->made_bytes) >= DENSE * (double)posix->extent[way];
    bool is_strided = is_small && (double)(posix->sequential[way] - posix->consecutive[way]) >=
                                      STRIDED * (double)descent->made_calls;
    bool has_grown = descent->is_split || descent->is_sieved;
    /* Aggregators sieve too, where the requests of all ranks leave holes. */
    bool has_aggregators = posix->lopsided > 0 || posix->data_users < mpiio->users;
    if (is_shared && descent->is_collective && is_dense &&
        (descent->is_split || (descent->is_sieved && !has_aggregators)))
        return WEIR_FAULT_NOT_AGGREGATED;
    if (is_shared && !descent->is_collective && is_dense && (has_grown || is_strided))
        return WEIR_FAULT_INDEPENDENT;
    return has_grown ? WEIR_FAULT_GAPS : WEIR_FAULT_NONE;
}

/* A collective call's own time may be mostly a wait for late ranks, which no cure here shortens.
 * An independent one's includes the locks that sieving takes. */
static double seconds_of(const struct weir_descent *descent, double waste)
{
    const struct weir_sums *mpiio = &descent->series->at[WEIR_AT_MPIIO];
    const struct weir_sums *posix = &descent->series->at[WEIR_AT_POSIX];
    enum weir_direction way = descent->way;
    double below = posix->seconds[way] * waste;
    if (way == WEIR_WRITE && mpiio->calls[WEIR_READ] <= 0 && descent->is_sieved)
        below += posix->seconds[WEIR_READ];
    below = weir_sums_wall(posix, below);
    double above = weir_sums_wall(mpiio, mpiio->seconds[way] * waste);
    double seconds = descent->is_collective ? below : fmax(above, below);
    if (descent->fault == WEIR_FAULT_GAPS)
        return seconds;
    double exchange = (double)descent->made_calls * EXCHANGE_SECONDS_PER_PIECE +
                      fmin(descent->asked_bytes, descent->made_bytes) / EXCHANGE_BYTES_PER_SECOND;
    return fmax(seconds - exchange * (double)mpiio->files / (double)mpiio->users, seconds / 2);
}

static bool is_sieved(const struct weir_series *series, enum weir_direction way, double *made)
{
    const struct weir_sums *mpiio = &series->at[WEIR_AT_MPIIO], *posix = &series->at[WEIR_AT_POSIX];
    double written = (double)posix->bytes[WEIR_WRITE];
    *made = (double)posix->bytes[way];
    /* A sieved write reads first. */
    if (way == WEIR_READ && written >= LEAST_GROWTH * asked_bytes(mpiio, WEIR_WRITE))
        *made = fmax(*made - written, 0);
    return *made >= LEAST_GROWTH * asked_bytes(mpiio, way);
}

struct weir_descent weir_descent_of(const struct weir_series *series, enum weir_direction way)
{
    const struct weir_sums *mpiio = &series->at[WEIR_AT_MPIIO], *posix = &series->at[WEIR_AT_POSIX];
    struct weir_descent descent = {.series = series,
                                   .way = way,
                                   .asked_calls = mpiio->calls[way],
                                   .made_calls = posix->calls[way],
                                   .asked_bytes = asked_bytes(mpiio, way)};
    /* With more files below than above, not all of POSIX's calls served MPI-IO. */
    if (descent.asked_calls <= 0 || descent.made_calls <= 0 || descent.asked_bytes <= 0 ||
        posix->bytes[way] <= 0 || posix->data_files > mpiio->files)
        return descent;
    descent.is_collective = is_collective(mpiio, way);
    double size = (double)posix->bytes[way] / (double)descent.made_calls;
    double overhead = weir_series_overhead(series, size);
    bool is_small = overhead > 0 && descent.made_calls >= LEAST_CALLS;
    /* Only a view or an aggregator makes pieces. Other growth is the program's own use of POSIX. */
    bool has_pieces = mpiio->views > 0 || descent.is_collective;
    descent.is_sieved = is_sieved(series, way, &descent.made_bytes) && has_pieces;
    descent.is_split =
        has_pieces && is_small && descent.made_calls / LEAST_SPLIT >= descent.asked_calls;
    descent.fault = fault_of(&descent, is_small);
    double excess = descent.is_sieved ? 1 - descent.asked_bytes / descent.made_bytes : 0;
    if (descent.fault)
        descent.seconds = seconds_of(&descent, fmax(excess, is_small ? overhead : 0));
    return descent;
}

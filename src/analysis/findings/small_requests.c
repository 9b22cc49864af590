/* Many reads or writes so small that the call costs more than its bytes. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

#include <math.h>

/* The usual buffers of 8 KiB and more do well enough on a local disk. */
enum { LEAST_CALLS = 1000, LEAST_PER_OPEN = 8, LOCAL_LIMIT = 8000 };

/* A stream's call that stays in its buffer takes far less. */
#define UNBUFFERED_CALL 2e-7

/* A small write into the cache takes far less. */
#define DEVICE_CALL 5e-5

/* What requests of a few KiB on a local disk must cost, since they are half way to large ones. */
#define LEAST_SHARE_OF_PAGES 0.1

static int64_t count_small(const struct weir_series *series, enum weir_direction way)
{
    const struct weir_sums *sums = &series->at[WEIR_AT_POSIX];
    int bins = series->is_remote                                             ? 4
               : weir_mean(sums->bytes[way], sums->calls[way]) < LOCAL_LIMIT ? 3
                                                                             : 2;
    int64_t count = 0;
    for (int bin = 0; bin < bins; bin++)
        weir_add_count(&count, sums->sizes[way][bin]);
    return count < sums->calls[way] ? count : sums->calls[way];
}

/* Darshan times every call on a stream, so there a slow one tells nothing of its buffer. */
static int64_t count_unbuffered(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, enum weir_direction way)
{
    const struct weir_sums *sums = &series->at[WEIR_AT_STDIO];
    double calls = (double)sums->calls[way], size = weir_mean(sums->bytes[way], sums->calls[way]);
    bool is_unbuffered = inquiry->study->has_process_times && !series->is_remote && size <= 128 &&
                         sums->seconds[way] >= UNBUFFERED_CALL * calls * fmax(size / 32, 1) &&
                         !series->at[WEIR_AT_TEXT].files &&
                         (double)sums->flushes + (double)sums->seeks < calls / 100;
    return is_unbuffered ? sums->calls[way] : 0;
}

static struct weir_claim assess(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view)
{
    const struct weir_sums *sums = &series->at[view.level];
    enum weir_direction way = view.way;
    int64_t small = view.level == WEIR_AT_POSIX ? count_small(series, way)
                                                : count_unbuffered(inquiry, series, way);
    if (small / LEAST_PER_OPEN <= sums->opens - sums->duplicates ||
        series->marks & WEIR_MARK_SYSTEM || weir_series_is_reshaped(series, way) ||
        weir_series_is_random(series, view.level, way))
        return (struct weir_claim){0};
    /* Writes cannot be joined across a sync. */
    double remaining = (double)sums->bytes[way] / WEIR_MIB + (double)(way ? sums->syncs : 0);
    double saved = (double)small - remaining;
    return (struct weir_claim){.seconds = saved * weir_costs_of(series, view.level, way).call,
                               .count = small,
                               .bytes = sums->bytes[way],
                               .base = sums->calls[way]};
}

static const char *posix_change(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, enum weir_direction way)
{
    const struct weir_sums *sums = &series->at[WEIR_AT_POSIX];
    bool is_python = weir_inquiry_is_python(inquiry);
    if (way == WEIR_READ)
        return is_python
                   ? "Read 1 MiB at a time, or through a buffer: open(..., buffering=1 << 20)."
                   : "Read 1 MiB at a time: a whole array in each call, or through fread.";
    if (!series->is_remote && !sums->syncs &&
        weir_mean(sums->bytes[way], sums->calls[way]) < LOCAL_LIMIT &&
        sums->seconds[way] >= DEVICE_CALL * (double)sums->calls[way])
        return "Write 1 MiB at a time. Each write took long enough to reach the device: if the "
               "file "
               "is opened with O_SYNC, O_DSYNC or O_DIRECT, drop that and call fsync at "
               "checkpoints.";
    return is_python
               ? "Write 1 MiB at a time, or through a buffer that is seldom flushed: open(..., "
                 "buffering=1 << 20)."
               : "Write 1 MiB at a time, or through a buffer that is seldom flushed: fwrite in C, "
                 "'\\n' and not std::endl in C++, whole arrays and no FLUSH in Fortran.";
}

static const char *change_for(const struct weir_inquiry *inquiry, const struct weir_claim *claim,
                              enum weir_direction way)
{
    const struct weir_sums *posix = &claim->series->at[WEIR_AT_POSIX];
    bool reads = way == WEIR_READ;
    switch (claim->layer) {
    case WEIR_LAYER_NETCDF:
        return "Move whole records or variables in each nc_put_vara or nc_get_vara, and give "
               "nc_def_var_chunking chunks of about 1 MiB.";
    case WEIR_LAYER_HDF5:
        return "Select 1 MiB or more in each H5Dwrite or H5Dread, give H5Pset_chunk chunks of that "
               "size, and gather metadata with H5Pset_meta_block_size.";
    case WEIR_LAYER_PNETCDF:
        return "Post the requests with ncmpi_iput_vara or ncmpi_iget_vara, and finish them "
               "together with ncmpi_wait_all.";
    case WEIR_LAYER_MPIIO:
        if (weir_mean(posix->consecutive[way], posix->calls[way]) > 0.9)
            return "The pieces follow one another: move 1 MiB or more of them in each MPI-IO call.";
        return reads ? "Describe the pieces with MPI_File_set_view, and read them in one "
                       "MPI_File_read_all."
                     : "Describe the pieces with MPI_File_set_view, and write them in one "
                       "MPI_File_write_all.";
    case WEIR_LAYER_STDIO:
        return "Give the stream a full buffer: setvbuf(file, buffer, _IOFBF, 1 << 20).";
    default:
        return posix_change(inquiry, claim->series, way);
    }
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    double size = weir_mean(claim->bytes, claim->base);
    if (!claim->series->is_remote && size > 2 * WEIR_KIB &&
        claim->seconds < LEAST_SHARE_OF_PAGES * inquiry->study->summary.wall_seconds)
        return false;
    const char *calls = weir_calls_word(view.way);
    if (weir_mean(claim->count, claim->base) > 0.99)
        finding->text = weir_inquiry_text(inquiry, "%s %s of %s moved only %s each, on average.",
                                          weir_format_count(claim->base).text, calls, claim->where,
                                          weir_format_bytes(size).text);
    else
        finding->text = weir_inquiry_text(inquiry, "%s of the %s %s of %s moved %s or less.",
                                          weir_format_count(claim->count).text,
                                          weir_format_count(claim->base).text, calls, claim->where,
                                          claim->series->is_remote ? "100 KiB" : "10 KiB");
    finding->change = change_for(inquiry, claim, view.way);
    return true;
}

bool weir_find_small_requests(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant claimant = {assess, word, LEAST_CALLS, .is_symptom = true};
    return weir_claims_report_each(inquiry, &claimant, error);
}

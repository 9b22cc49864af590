/* Bytes or calls that grow on their way down: beneath MPI-IO, or beneath a dataset or variable. */
#include "analysis/findings/descent.h"
#include "analysis/findings/suspects.h"
#include "weir/format.h"

#include <math.h>

#define LEAST_EXCESS 0x1p22 /* bytes; less may be the library's own metadata */

enum { BYTES_FACTOR = 2, CALLS_FACTOR = 16, LEAST_CALLS = 1000 };

static const char *cure_gaps(struct weir_inquiry *inquiry, const struct weir_descent *descent)
{
    const char *verb = descent->verb;
    if (!descent->is_sieved || descent->library == WEIR_MPIIO_OMPIO)
        return weir_inquiry_text(inquiry,
                                 "Lay the file out so that what is %s together lies together, with "
                                 "no gaps between the pieces.",
                                 descent->way == WEIR_READ ? "read" : "written");
    if (!descent->is_collective)
        return weir_inquiry_text(
            inquiry,
            "Turn data sieving off with the hint romio_ds_%s=disable. If the pieces are under a "
            "few KiB, store them without gaps instead.",
            verb);
    return weir_inquiry_text(
        inquiry,
        "Leave no holes in what the ranks %s together: store only the cells in use. Or, if the "
        "pieces are large, set the hints romio_cb_%s=disable and romio_ds_%s=disable.",
        verb, verb, verb);
}

static void word(struct weir_inquiry *inquiry, const struct weir_descent *descent,
                 struct weir_finding *finding)
{
    const char *why = "the pieces lie apart in the file";
    if (descent->is_sieved)
        why = descent->way == WEIR_READ ? "MPI-IO also read the gaps between the pieces"
                                        : "MPI-IO read and rewrote the gaps between the pieces";
    finding->text =
        weir_inquiry_text(inquiry, "%s became %s, as %s.", descent->asked, descent->made, why);
    finding->change = cure_gaps(inquiry, descent);
}

static const char *cure_layout(struct weir_inquiry *inquiry, const struct weir_dataset *dataset)
{
    if (dataset->layer == WEIR_LAYER_PNETCDF)
        return "Post the accesses with ncmpi_iput_vara or ncmpi_iget_vara and finish them with one "
               "ncmpi_wait_all, and leave fill mode off: ncmpi_set_fill(ncid, NC_NOFILL, NULL).";
    if (dataset->series->marks & WEIR_MARK_NETCDF)
        return weir_inquiry_text(
            inquiry,
            "Access whole runs of the last dimension, or use netCDF-4 chunks shaped like the "
            "accesses (%s).%s",
            weir_inquiry_is_python(inquiry) ? "chunksizes=" : "nc_def_var_chunking",
            dataset->own.bytes[WEIR_WRITE] > 0
                ? " If every value gets written, turn filling off (NC_NOFILL)."
                : "");
    /* With no more calls than before, it is HDF5's sieve buffer that each access refills. */
    bool is_split = weir_both_ways(dataset->below.calls) / 2 > weir_both_ways(dataset->own.calls);
    return weir_inquiry_text(
        inquiry, "Access %s, or give the dataset chunks shaped like the accesses (%s).",
        is_split ? "whole runs of the last dimension" : "the data in the order of the file",
        weir_inquiry_is_python(inquiry) ? "chunks= in create_dataset" : "H5Pset_chunk");
}

/* A chunked dataset is chunk-mismatch's. A netCDF-4 variable is told of as its dataset, unless
 * netCDF itself multiplied the calls. Independent transfers are cut up for that very reason. */
static bool is_told_elsewhere(const struct weir_study *study, const struct weir_dataset *dataset)
{
    for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
        if (dataset->own.calls[way] > 0 &&
            weir_descent_of(dataset->series, way).fault == WEIR_FAULT_INDEPENDENT)
            return true;
    return dataset->chunking.chunk_bytes > 0 ||
           (dataset->layer == WEIR_LAYER_NETCDF && dataset->series->marks & WEIR_MARK_LIBRARY &&
            weir_both_ways(study->layers[WEIR_LAYER_HDF5].calls) / CALLS_FACTOR <
                weir_both_ways(study->layers[WEIR_LAYER_NETCDF].calls));
}

static struct weir_suspect assess(const struct weir_inquiry *inquiry, size_t number,
                                  const void *context)
{
    (void)context;
    const struct weir_dataset *dataset = &inquiry->datasets.each.items[number];
    int64_t calls = weir_both_ways(dataset->own.calls), made = weir_both_ways(dataset->below.calls);
    double asked = (double)weir_both_ways(dataset->own.bytes);
    double moved = (double)weir_both_ways(dataset->below.bytes);
    if (made <= 0 || asked <= 0 || is_told_elsewhere(inquiry->study, dataset))
        return (struct weir_suspect){0};
    double overhead = weir_series_overhead(dataset->series, moved / (double)made);
    bool has_more_bytes = moved >= BYTES_FACTOR * asked && moved - asked >= LEAST_EXCESS;
    bool has_more_calls = made / CALLS_FACTOR >= calls && made >= LEAST_CALLS;
    double waste = fmax(has_more_bytes ? 1 - asked / moved : 0, has_more_calls ? overhead : 0);
    return (struct weir_suspect){dataset->series, dataset->below.seconds * waste};
}

static const char *spell(struct weir_inquiry *inquiry, const struct weir_traffic *traffic,
                         const char *layer)
{
    return weir_inquiry_text(
        inquiry, "%s of %s for %s",
        weir_study_count(inquiry->study, weir_both_ways(traffic->calls), "call", "calls"), layer,
        weir_format_bytes((double)weir_both_ways(traffic->bytes)).text);
}

static bool word_dataset(struct weir_inquiry *inquiry, size_t number, const void *context,
                         struct weir_finding *finding, struct weir_error *error)
{
    (void)context, (void)error;
    const struct weir_dataset *dataset = &inquiry->datasets.each.items[number];
    weir_dataset_name(inquiry, dataset, finding);
    finding->text = weir_inquiry_text(
        inquiry, "%s became %s.", spell(inquiry, &dataset->own, weir_layer_name(dataset->layer)),
        spell(inquiry, &dataset->below, dataset->is_on_mpiio ? "MPI-IO" : "POSIX"));
    finding->change = cure_layout(inquiry, dataset);
    return true;
}

bool weir_find_amplification(struct weir_inquiry *inquiry, struct weir_error *error)
{
    if (!weir_datasets_read(inquiry, error))
        return false;
    struct weir_suspects suspects = {inquiry->datasets.each.count,
                                     NULL,
                                     assess,
                                     word_dataset,
                                     "more dataset",
                                     "more datasets",
                                     .is_cause = true};
    return weir_suspects_report(inquiry, &suspects, error) &&
           weir_descents_report(inquiry, WEIR_FAULT_GAPS, word, error);
}

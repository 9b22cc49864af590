/* Chunks that do not suit the accesses: cut across by them, too large to cache, or tiny. */
#include "analysis/findings/suspects.h"
#include "analysis/phrase.h"
#include "weir/format.h"

#include <inttypes.h>
#include <math.h>

#define TINY_CHUNK 0x1p12
#define LEAST_CHUNK 0x1p16   /* of those that are suggested */
#define DEFAULT_CACHE 0x1p20 /* HDF5's, before version 2 */
#define LARGEST_CACHE 0x1p30
#define SECONDS_PER_CHUNK 10e-6 /* the most that HDF5 itself spends on one */

enum { LEAST_LOADS = 16, LEAST_TINY_CHUNKS = 1000, LEAST_PER_ACCESS = 8 };

static const char *spell(struct weir_inquiry *inquiry, const int64_t *lengths, int count)
{
    struct weir_phrase phrase = {0};
    for (int i = 0; i < count; i++)
        weir_phrase_add(&phrase, "%s%" PRId64, i ? "x" : "", lengths[i]);
    return weir_phrase_keep(&phrase, &inquiry->study->prose);
}

/* The selection, halved until it fits the cache, or grown within the present chunk until it is
 * worth a call. */
static const char *better_shape(struct weir_inquiry *inquiry, const struct weir_chunking *chunking)
{
    if (!chunking->has_selection)
        return "about 1 MiB, shaped like the accesses";
    int64_t shape[WEIR_DIMENSIONS] = {0};
    double bytes = chunking->element_bytes;
    for (int i = 0; i < chunking->dimensions; i++)
        bytes *= (double)(shape[i] = chunking->selection[i]);
    while (bytes > DEFAULT_CACHE) {
        int64_t *longest = shape;
        for (int i = 1; i < chunking->dimensions; i++)
            longest = shape[i] > *longest ? &shape[i] : longest;
        if (*longest < 2)
            break;
        bytes /= (double)*longest;
        *longest -= *longest / 2;
        bytes *= (double)*longest;
    }
    for (int i = chunking->dimensions - 1; i >= 0; i--)
        while (bytes < LEAST_CHUNK && shape[i] <= chunking->chunk[i] / 2) {
            shape[i] *= 2;
            bytes *= 2;
        }
    return spell(inquiry, shape, chunking->dimensions);
}

static const struct dialect {
    const char *chunks, *cache;
} * dialect_of(const struct weir_inquiry *inquiry, const struct weir_dataset *dataset)
{
    static const struct dialect dialects[2][2] = {
        {{"H5Pset_chunk", "H5Pset_chunk_cache"},
         {"chunks= in create_dataset", "rdcc_nbytes= in h5py.File"}},
        {{"nc_def_var_chunking", "nc_set_var_chunk_cache"},
         {"chunksizes= in createVariable", "set_var_chunk_cache"}}};
    return &dialects[(dataset->series->marks & WEIR_MARK_NETCDF) != 0]
                    [weir_inquiry_is_python(inquiry)];
}

/* The bytes that HDF5 worked through. A compressed chunk is read in one call and unpacked whole,
 * while a plain one that bypasses the cache yields just what was asked for. */
static double handled(const struct weir_dataset *dataset, enum weir_direction way)
{
    double asked = (double)dataset->own.bytes[way], moved = (double)dataset->below.bytes[way];
    double loads = fmin((double)dataset->below.calls[way], dataset->touched_chunks);
    if (loads < LEAST_LOADS && dataset->chunking.has_selection)
        return 0;
    return fabs(moved - asked) <= asked / 10 ? moved
                                             : fmax(moved, loads * dataset->chunking.chunk_bytes);
}

/* Whether the common selection takes at most half of the chunks that it touches. */
static bool is_cut(const struct weir_chunking *chunking)
{
    return chunking->selected_chunks * chunking->chunk_bytes >= 2 * chunking->selected_bytes;
}

static double waste_of(const struct weir_dataset *dataset, enum weir_direction way)
{
    double asked = (double)dataset->own.bytes[way], calls = (double)dataset->below.calls[way];
    bool cuts = is_cut(&dataset->chunking);
    if (asked <= 0 || calls < LEAST_LOADS)
        return 0;
    if (handled(dataset, way) >= (cuts ? 2 : 3) * asked)
        return 1 - asked / handled(dataset, way);
    double overhead = weir_series_overhead(dataset->series, asked / calls);
    bool is_split = calls >= LEAST_PER_ACCESS * (double)dataset->own.calls[way];
    return cuts && is_split ? overhead : 0;
}

static const char *cure(struct weir_inquiry *inquiry, const struct weir_dataset *dataset,
                        bool is_reloaded)
{
    const struct weir_chunking *chunking = &dataset->chunking;
    const struct dialect *dialect = dialect_of(inquiry, dataset);
    const char *shape = better_shape(inquiry, chunking);
    double cache = exp2(ceil(log2(fmax(chunking->selected_chunks, 1) * chunking->chunk_bytes)));
    /* Parallel HDF5 caches no chunks of a file that it writes. */
    if (!is_reloaded || cache <= DEFAULT_CACHE || cache > LARGEST_CACHE || dataset->is_on_mpiio)
        return weir_inquiry_text(inquiry, "Use chunks of %s (%s).", shape, dialect->chunks);
    return weir_inquiry_text(inquiry,
                             "Use chunks of %s (%s), or keep these and raise the chunk cache to at "
                             "least %s (%s).",
                             shape, dialect->chunks, weir_format_bytes(cache).text, dialect->cache);
}

static double cut_seconds(const struct weir_dataset *dataset, enum weir_direction way)
{
    return dataset->seconds[way] * waste_of(dataset, way);
}

static void word_cutting(struct weir_inquiry *inquiry, const struct weir_dataset *dataset,
                         struct weir_finding *finding)
{
    const struct weir_chunking *chunking = &dataset->chunking;
    enum weir_direction way = cut_seconds(dataset, WEIR_READ) >= cut_seconds(dataset, WEIR_WRITE)
                                  ? WEIR_READ
                                  : WEIR_WRITE;
    const char *verb = way == WEIR_READ ? "read" : "write";
    double asked = (double)dataset->own.bytes[way];
    bool is_reloaded = handled(dataset, way) >= 2 * asked;
    const char *chunk = spell(inquiry, chunking->chunk, chunking->dimensions);
    const char *how =
        weir_inquiry_text(inquiry, "Selections take only parts of chunks of %s", chunk);
    if (chunking->has_selection)
        how = weir_inquiry_text(inquiry, "A selection of %s %s %s of %s",
                                spell(inquiry, chunking->selection, chunking->dimensions),
                                chunking->selected_chunks > 1 ? "cuts across" : "takes part of",
                                weir_study_count(inquiry->study,
                                                 (int64_t)fmin(chunking->selected_chunks, 0x1p62),
                                                 "chunk", "chunks"),
                                chunk);
    finding->text = weir_inquiry_text(
        inquiry, "%s, so HDF5 %s to %s %s.", how,
        is_reloaded ? weir_inquiry_text(inquiry, "went through %s",
                                        weir_format_bytes(handled(dataset, way)).text)
                    : weir_inquiry_text(inquiry, "made %s calls",
                                        weir_format_count(dataset->below.calls[way]).text),
        verb, weir_format_bytes(asked).text);
    finding->change =
        cure(inquiry, dataset,
             is_reloaded && (double)dataset->below.calls[way] >= 2 * chunking->selected_chunks);
}

static double tiny_seconds(const struct weir_dataset *dataset)
{
    double size = dataset->chunking.chunk_bytes, chunks = dataset->touched_chunks;
    if (size > TINY_CHUNK || chunks < LEAST_TINY_CHUNKS ||
        chunks < LEAST_PER_ACCESS * (double)weir_both_ways(dataset->own.calls))
        return 0;
    /* Beyond this bound, the time went to something else, such as waiting for other ranks. */
    double most = chunks * SECONDS_PER_CHUNK;
    if ((double)weir_both_ways(dataset->below.calls) >= chunks / 2)
        most += dataset->below.seconds;
    return fmin(dataset->seconds[WEIR_READ] + dataset->seconds[WEIR_WRITE], most) *
           weir_series_overhead(dataset->series, size);
}

static void word_tiny(struct weir_inquiry *inquiry, const struct weir_dataset *dataset,
                      struct weir_finding *finding)
{
    const struct weir_chunking *chunking = &dataset->chunking;
    finding->text = weir_inquiry_text(
        inquiry, "Chunks of %s hold only %s each, so HDF5 handled %s of them to move %s.",
        spell(inquiry, chunking->chunk, chunking->dimensions),
        weir_format_bytes(chunking->chunk_bytes).text,
        weir_format_count((int64_t)fmin(dataset->touched_chunks, 0x1p62)).text,
        weir_format_bytes((double)weir_both_ways(dataset->own.bytes)).text);
    finding->change = cure(inquiry, dataset, false);
}

/* Tiny chunks are the fault unless selections cut them and that explains enough. Where selections
 * fill them, the excess bytes are their index. */
static double seconds_of(const struct weir_dataset *dataset, bool *is_tiny)
{
    double cut = cut_seconds(dataset, WEIR_READ) + cut_seconds(dataset, WEIR_WRITE);
    double tiny = tiny_seconds(dataset);
    bool is_filled = !dataset->chunking.has_selection || !is_cut(&dataset->chunking);
    *is_tiny = tiny > 0 && (is_filled || cut < tiny / 2);
    return *is_tiny ? tiny : cut;
}

static struct weir_suspect assess(const struct weir_inquiry *inquiry, size_t number,
                                  const void *context)
{
    (void)context;
    const struct weir_dataset *dataset = &inquiry->datasets.each.items[number];
    bool is_tiny;
    return (struct weir_suspect){
        dataset->series, dataset->chunking.chunk_bytes > 0 ? seconds_of(dataset, &is_tiny) : 0};
}

static bool word(struct weir_inquiry *inquiry, size_t number, const void *context,
                 struct weir_finding *finding, struct weir_error *error)
{
    (void)context, (void)error;
    const struct weir_dataset *dataset = &inquiry->datasets.each.items[number];
    bool is_tiny;
    seconds_of(dataset, &is_tiny);
    weir_dataset_name(inquiry, dataset, finding);
    (is_tiny ? word_tiny : word_cutting)(inquiry, dataset, finding);
    return true;
}

bool weir_find_chunk_mismatch(struct weir_inquiry *inquiry, struct weir_error *error)
{
    if (!weir_datasets_read(inquiry, error))
        return false;
    struct weir_suspects suspects = {inquiry->datasets.each.count,
                                     NULL,
                                     assess,
                                     word,
                                     "more dataset",
                                     "more datasets",
                                     .is_cause = true};
    return weir_suspects_report(inquiry, &suspects, error);
}

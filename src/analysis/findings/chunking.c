/* Reads the shapes of HDF5's chunks and selections, and counts the chunks that accesses touch. */
#include "analysis/findings/datasets.h"
#include "analysis/scan.h"

#include <math.h>

enum { COMMON_ACCESSES = 4 };

struct row {
    int64_t dimensions, element_bytes, bytes;
    int64_t chunk[WEIR_DIMENSIONS]; /* fastest first */
    struct access {
        int64_t bytes, count;
        int64_t lengths[WEIR_DIMENSIONS]; /* slowest last */
    } common[COMMON_ACCESSES];
    const struct weir_index *numbers;
    const size_t *places;
    struct weir_dataset *datasets;
};

/* A selection that is no regular hyperslab has no lengths, and is taken to fill its chunks. */
static struct weir_chunking with_selection(struct weir_chunking chunking,
                                           const struct access *access)
{
    double chunks = 1;
    for (int i = 0; i < chunking.dimensions; i++) {
        int64_t length = access->lengths[WEIR_DIMENSIONS - 1 - i];
        chunking.selection[i] = length > 0 ? length : 0;
        chunks *= ceil((double)chunking.selection[i] / (double)chunking.chunk[i]);
    }
    chunking.selected_bytes = (double)access->bytes;
    chunking.selected_chunks =
        chunks > 0 ? chunks : ceil(chunking.selected_bytes / chunking.chunk_bytes);
    chunking.has_selection = chunks > 0;
    chunking.weight = chunking.selected_chunks * (double)access->count;
    return chunking;
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    const struct row *row = context;
    size_t number = weir_index_find(row->numbers, weir_cursor_id(cursor));
    if (number == WEIR_ABSENT || row->dimensions < 1 || row->element_bytes < 1)
        return true;
    /* Of more dimensions than a record holds, the slowest are left out, and count as 1. */
    struct weir_chunking chunking = {
        .dimensions = row->dimensions < WEIR_DIMENSIONS ? (int)row->dimensions : WEIR_DIMENSIONS,
        .element_bytes = (double)row->element_bytes,
        .chunk_bytes = (double)row->element_bytes};
    for (int i = 0; i < chunking.dimensions; i++) {
        chunking.chunk[i] = row->chunk[chunking.dimensions - 1 - i];
        if (chunking.chunk[i] < 1)
            return true;
        chunking.chunk_bytes *= (double)chunking.chunk[i];
    }
    struct weir_dataset *dataset = &row->datasets[row->places[number]];
    if (dataset->chunking.chunk_bytes <= 0)
        dataset->chunking = chunking;
    double rest = (double)row->bytes;
    for (const struct access *access = row->common;
         access < row->common + COMMON_ACCESSES && row->dimensions <= WEIR_DIMENSIONS; access++) {
        if (access->count < 1 || access->bytes < 1)
            continue;
        struct weir_chunking selected = with_selection(chunking, access);
        dataset->touched_chunks += selected.weight;
        rest -= (double)access->count * (double)access->bytes;
        if (selected.weight > dataset->chunking.weight)
            dataset->chunking = selected;
    }
    dataset->touched_chunks += fmax(rest, 0) / chunking.chunk_bytes;
    return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a member takes none. */
#define EACH_DIMENSION(start, member)                                                              \
    WEIR_FIELD(start "1", row, member[0]), WEIR_FIELD(start "2", row, member[1]),                  \
        WEIR_FIELD(start "3", row, member[2]), WEIR_FIELD(start "4", row, member[3]),              \
        WEIR_FIELD(start "5", row, member[4])
/* NOLINTEND(bugprone-macro-parentheses) */
#define ACCESS(number)                                                                             \
    WEIR_FIELD("ACCESS" #number "_ACCESS", row, common[(number)-1].bytes),                         \
        WEIR_FIELD("ACCESS" #number "_COUNT", row, common[(number)-1].count),                      \
        EACH_DIMENSION("ACCESS" #number "_LENGTH_D", common[(number)-1].lengths)

bool weir_chunkings_read(const struct weir_log *log, const struct weir_index *numbers,
                         const size_t *places, struct weir_dataset *datasets,
                         struct weir_error *error)
{
    static const struct weir_field fields[] = {
        WEIR_FIELD("DATASPACE_NDIMS", row, dimensions),
        WEIR_FIELD("DATATYPE_SIZE", row, element_bytes),
        WEIR_FIELD("BYTES_READ", row, bytes),
        WEIR_FIELD("BYTES_WRITTEN", row, bytes),
        EACH_DIMENSION("CHUNK_SIZE_D", chunk),
        ACCESS(1),
        ACCESS(2),
        ACCESS(3),
        ACCESS(4),
        {0},
    };
    struct row row = {.numbers = numbers, .places = places, .datasets = datasets};
    struct weir_scan scan = {"H5D", "H5D_", WEIR_RECORDS, fields, &row, take_row, &row};
    return weir_scan_run(log, &scan, error);
}

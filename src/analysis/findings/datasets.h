/* Datasets and variables, grouped by the patterns of their names, with what lay beneath them. */
#pragma once

#include "analysis/findings/series.h"
#include "analysis/objects.h"

enum { WEIR_DIMENSIONS = 5 }; /* that a record has room for */

/* Of an HDF5 dataset. Dimensions run from the slowest. */
struct weir_chunking {
    int dimensions;
    int64_t chunk[WEIR_DIMENSIONS];
    int64_t selection[WEIR_DIMENSIONS]; /* of the common access that costs most */
    bool has_selection;
    double element_bytes, chunk_bytes;      /* 0 if the dataset has no chunks */
    double selected_bytes, selected_chunks; /* of one such access */
    double weight;                          /* the chunks of all such accesses in its record */
};

struct weir_dataset {
    const struct weir_series *series;
    uint64_t file, id; /* of the first */
    bool has_many_names;
    enum weir_layer layer;
    struct weir_traffic own;
    struct weir_traffic below; /* MPI-IO's if it was used, or else POSIX's; in wall time */
    bool is_on_mpiio;
    double seconds[WEIR_DIRECTIONS]; /* of wall time */
    double touched_chunks;           /* by all accesses, each counted anew */
    struct weir_chunking chunking;
};

/* Start from zeros. */
struct weir_datasets {
    WEIR_VECTOR(struct weir_dataset) each;
    bool is_read;
};

/* Fills the inquiry's datasets on the first call. There are none unless their time matters. */
bool weir_datasets_read(struct weir_inquiry *inquiry, struct weir_error *error);

/* Names the file and the dataset in a finding. */
void weir_dataset_name(struct weir_inquiry *inquiry, const struct weir_dataset *dataset,
                       struct weir_finding *finding);

/* Reads the shapes of HDF5's records. `numbers` and `places` lead from a record to its dataset. */
bool weir_chunkings_read(const struct weir_log *log, const struct weir_index *numbers,
                         const size_t *places, struct weir_dataset *datasets,
                         struct weir_error *error);

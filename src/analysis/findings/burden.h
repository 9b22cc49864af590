/* What one rank did to each series, for comparing it with the other ranks. */
#pragma once

#include "analysis/findings/rule.h"

struct weir_part_of_series {
    double bytes[WEIR_DIRECTIONS], seconds; /* reading and writing through POSIX and STDIO */
    double library_seconds;                 /* the same, through HDF5 or netCDF */
    double mpiio_bytes;
    uint64_t costliest; /* of its files */
    double costliest_seconds;
};

struct weir_burden {
    int64_t rank;
    struct weir_part_of_series *parts; /* one for each series; the caller frees them */
    double lead;                       /* bytes that it moved beyond any other rank */
};

/* Takes a pass over the log. Set `rank` first. */
bool weir_burden_read(struct weir_inquiry *inquiry, struct weir_burden *burden,
                      struct weir_error *error);

/* What became of a series' MPI-IO requests on their way down to POSIX, and why. */
#pragma once

#include "analysis/findings/rule.h"

enum weir_fault {
    WEIR_FAULT_NONE,
    WEIR_FAULT_NOT_AGGREGATED, /* collective calls that each rank served on its own */
    WEIR_FAULT_INDEPENDENT,    /* independent calls on pieces that interleave with other ranks' */
    WEIR_FAULT_GAPS,           /* pieces with gaps between them that no rank fills */
};

struct weir_descent {
    const struct weir_series *series;
    enum weir_direction way;
    enum weir_fault fault;
    int64_t asked_calls, made_calls;
    double asked_bytes, made_bytes;
    bool is_collective;
    bool is_split;  /* each request became many small calls */
    bool is_sieved; /* the gaps between the pieces were moved too */
    double seconds; /* of wall time, that a cure could save */

    /* Known only when a finding is worded. */
    enum { WEIR_MPIIO_UNKNOWN, WEIR_MPIIO_ROMIO, WEIR_MPIIO_OMPIO } library;
    const char *asked, *made; /* "8 collective writes (64.0 MiB)", "512 POSIX writes of 1.00 KiB" */
    const char *verb;         /* "read" or "write" */
};

/* Reports each series with the fault. `word` fills in the text and the change, for the direction
 * that costs more. */
typedef void weir_descent_words(struct weir_inquiry *inquiry, const struct weir_descent *descent,
                                struct weir_finding *finding);
bool weir_descents_report(struct weir_inquiry *inquiry, enum weir_fault fault,
                          weir_descent_words *word, struct weir_error *error);

struct weir_descent weir_descent_of(const struct weir_series *series, enum weir_direction way);

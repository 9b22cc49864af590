/* What changed between two runs. docs/diff.md defines each figure. */
#pragma once

#include "analysis/prose.h"
#include "weir/summary.h"

enum weir_side { WEIR_BEFORE, WEIR_AFTER, WEIR_SIDES };
enum weir_measure { WEIR_MEASURE_SECONDS, WEIR_MEASURE_BYTES, WEIR_MEASURE_CALLS, WEIR_MEASURES };
enum weir_aspect {
    WEIR_ASPECT_LAYERS,
    WEIR_ASPECT_FILES,
    WEIR_ASPECT_CALLS,
    WEIR_ASPECT_REGIONS,
    WEIR_ASPECTS
};
enum weir_total {
    WEIR_TOTAL_TIME,
    WEIR_TOTAL_IO_TIME,
    WEIR_TOTAL_MPI_TIME,
    WEIR_TOTAL_FILE_BYTES,
    WEIR_TOTAL_FILE_CALLS,
    WEIR_TOTAL_MESSAGE_BYTES,
    WEIR_TOTAL_MESSAGES,
    WEIR_TOTALS
};

struct weir_total_name {
    const char *key, *heading;
    enum weir_measure measure;
};

extern const struct weir_total_name weir_total_names[WEIR_TOTALS];

/* One name of several, and how many of its bytes, the NUL included, they all begin with. */
struct weir_likeness {
    const char *example;
    size_t shared;
};

void weir_likeness_add(struct weir_likeness *likeness, struct weir_likeness other);
/* The name if all are the same, or else their pattern, with the folders that they share in full. */
const char *weir_likeness_name(struct weir_likeness likeness, struct weir_prose *prose);

/* A layer's task, a pattern of files, a function or a region. Amounts may be WEIR_UNKNOWN, and are
 * 0 on a side that lacks it. */
struct weir_item {
    const char *name;
    struct weir_likeness likeness; /* of a pattern's files */
    double amounts[WEIR_SIDES][WEIR_MEASURES];
    bool is_in[WEIR_SIDES];
};

struct weir_items {
    WEIR_VECTOR(struct weir_item) each; /* greatest change first */
};

/* One fault, as each run has it. A side that lacks it is NULL. */
struct weir_finding_pair {
    const struct weir_finding *sides[WEIR_SIDES], *latest;
};

struct weir_comparison {
    const char *verdict;
    struct weir_summary *summaries[WEIR_SIDES];
    double totals[WEIR_TOTALS][WEIR_SIDES];
    struct weir_items aspects[WEIR_ASPECTS];
    WEIR_VECTOR(struct weir_finding_pair) findings;
    struct weir_prose prose; /* its notes say why the runs may not compare */
};

/* Start from zeros, and free even after a failure. It borrows text from the logs. */
bool weir_comparison_make(struct weir_comparison *comparison,
                          struct weir_log *const logs[WEIR_SIDES], struct weir_error *error);
void weir_comparison_free(struct weir_comparison *comparison);

/* The parts of making one. The first adds a side's items, its totals too. */
bool weir_comparison_measure(struct weir_comparison *comparison, const struct weir_log *log,
                             enum weir_side side, struct weir_error *error);
bool weir_comparison_measure_files(struct weir_comparison *comparison, const struct weir_log *log,
                                   enum weir_side side, struct weir_error *error);
struct weir_item *weir_comparison_add(struct weir_comparison *comparison, enum weir_aspect aspect,
                                      enum weir_side side, const char *name,
                                      const double amounts[WEIR_MEASURES]);
/* Whether just one of the logs tells of the calls of MPI, so that those cannot be compared. */
bool weir_comparison_lacks_mpi(const struct weir_comparison *comparison);
void weir_comparison_judge(struct weir_comparison *comparison);

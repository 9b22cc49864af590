/* What each layer did to each file, added up over ranks, in as little memory as that takes. */
#pragma once

#include "analysis/use.h"

struct weir_tally {
    uint64_t id;
    int64_t opens, calls[WEIR_DIRECTIONS], bytes[WEIR_DIRECTIONS];
    double seconds[WEIR_TASKS];
    int32_t rank; /* the only one, or else -1 */
    unsigned ranks : 27, layer : 4, is_shared : 1;
};

/* Start from zeros. */
struct weir_tallies {
    WEIR_VECTOR(struct weir_tally) each; /* in order of id, and then of layer */
    struct weir_marks marks;
    int64_t unknown_records;
    size_t joined;          /* the count after the latest join */
    struct weir_index seen; /* ranks of a library's files, which have a record for each dataset */
};

bool weir_tallies_read(const struct weir_log *log, struct weir_tallies *tallies,
                       struct weir_error *error);

/* The two halves of that, for uses that the caller picks. The second puts them in order. */
bool weir_tallies_add(struct weir_tallies *tallies, const struct weir_use *use,
                      struct weir_error *error);
void weir_tallies_join(struct weir_tallies *tallies);

/* Adds up the file whose first tally is given, and returns how many it has. */
size_t weir_tallies_file(const struct weir_tallies *tallies, size_t first, struct weir_file *file);

void weir_tallies_free(struct weir_tallies *tallies);

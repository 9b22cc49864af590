/* A record: one module's counters for one name, and the one way that records are merged. */
#pragma once

#include "model/schema.h"

struct weir_record {
    const struct weir_module *module;
    uint64_t id;
    int64_t rank;
    union weir_value *values; /* module->counter_count of them, owned by the caller */
};

/* One of the lists of integers that some records have. */
struct weir_numbers {
    const int64_t *items;
    size_t count;
};

/* Darshan's record id for a name. */
uint64_t weir_record_id(const char *name, size_t length);

/* Folds `from` into `into` by each counter's rule. Threads, processes, ranks and logs all merge
 * through this. */
void weir_record_merge(struct weir_record *into, const struct weir_record *from);

/* Offers a value seen `count` times to the common-value slots that begin at counter `first`. */
void weir_record_offer(struct weir_record *record, int first, int64_t value, int64_t count);

/* The same for slots that each hold a size and its shape, as `slab` does. */
struct weir_slab;
void weir_record_offer_slab(struct weir_record *record, int first, const struct weir_slab *slab,
                            int64_t count);

/* How the ranks of a shared file differ. Start from zeros. */
struct weir_spread {
    int64_t ranks;
    struct weir_rank_load {
        int64_t rank;
        int64_t bytes;
        double time;
    } fastest, slowest;
    double mean_time, mean_bytes;
    double squares_time, squares_bytes; /* of the distances from the mean */
};

/* Takes in one rank's whole record. */
void weir_spread_add(struct weir_spread *spread, const struct weir_record *record);

/* Takes in a record that was reduced over `ranks` other ranks. */
void weir_spread_join(struct weir_spread *spread, const struct weir_record *record, int64_t ranks);

/* Fills the counters of a reduced record whose rule is "spread". */
void weir_spread_store(const struct weir_spread *spread, struct weir_record *record);

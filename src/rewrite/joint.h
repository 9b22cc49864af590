/* What the steps of a join share, beyond those of any rewrite. */
#pragma once

#include "rewrite/join.h"
#include "rewrite/rewrite.h"

struct weir_piece_process {
    int64_t rank, pid, step;
    double start, end;
    bool is_rank;
};

struct weir_rank_use {
    size_t processes, inputs;
    const struct weir_input *input; /* the latest of those */
};

struct weir_key_use {
    uint32_t processes, ranks;
};

struct weir_heat_sum {
    uint64_t id;
    int64_t rank, bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS];
};

/* What a part's processes tell of it. */
struct weir_piece {
    const struct weir_job_part *part;
    WEIR_VECTOR(struct weir_piece_process) processes;
    size_t world; /* WEIR_ABSENT if it has no step, or several */
    struct weir_index replaced_ranks;
};

struct weir_joint {
    struct weir_rewrite rewrite;
    struct weir_piece *pieces; /* by the `number` of each input */
    bool is_whole;

    struct weir_index rank_numbers;
    WEIR_VECTOR(struct weir_rank_use) ranks;
    /* A key is an id in a module whose records are reduced over ranks. Most are one process's,
     * and only the others get a number, so that copying searches a small table. */
    struct weir_index key_numbers, seen_keys, ranks_of_keys;
    WEIR_VECTOR(struct weir_key_use) keys;

    /* The sums of ranks that several parts have a share in. */
    struct weir_pool lasting[WEIR_MODULES];
    struct weir_index heat_numbers, layouts;
    WEIR_VECTOR(struct weir_heat_sum) heat;
};

/* Reads a part's processes. */
bool weir_piece_survey(struct weir_piece *piece, const struct weir_log *log,
                       struct weir_error *error);

/* Finds which parts are of one launch, and gives each its ranks and steps. */
bool weir_joint_place(struct weir_joint *joint, struct weir_error *error);

/* Every part is counted, then every part is copied, and then what was held back is written. */
bool weir_joint_count(struct weir_joint *joint, struct weir_copy *copy, struct weir_error *error);
bool weir_joint_copy(struct weir_joint *joint, struct weir_copy *copy, struct weir_error *error);
void weir_joint_release(struct weir_joint *joint);

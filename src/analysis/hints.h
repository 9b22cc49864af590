/* What a log of Weir's holds on each MPI-IO file's hints, and on who did its I/O. */
#pragma once

#include "analysis/prose.h"
#include "base/index.h"
#include "weir/table.h"

struct weir_hint {
    const char *key, *value;
};

struct weir_hint_set {
    WEIR_VECTOR(struct weir_hint) hints;
    char *text; /* which the hints point into */
    int64_t omitted;
};

/* Ascending, and without repeats, once the log has been read. */
typedef WEIR_VECTOR(int64_t) weir_rank_list;

/* The calls of one function on one file that asked and were told the same. */
struct weir_hint_step {
    uint64_t file, asked, reported;
    const char *function, *component;
    int64_t calls, release;
    double start;
    weir_rank_list ranks;
};

struct weir_hinted_file {
    uint64_t id;
    const struct weir_hint_step *steps; /* in order of time */
    size_t step_count;
    int64_t calls; /* that were given hints */
    int64_t bytes;
    bool has_posix;
    weir_rank_list movers[WEIR_DIRECTIONS];
};

/* Start from zeros. Files that were given hints come first, and then those that moved most. */
struct weir_hints {
    WEIR_VECTOR(struct weir_hint_set) sets;
    WEIR_VECTOR(struct weir_hint_step) steps;
    WEIR_VECTOR(struct weir_hinted_file) files;
    struct weir_index set_numbers, step_numbers, file_numbers;
};

bool weir_hints_read(const struct weir_log *log, struct weir_hints *hints, struct weir_prose *prose,
                     struct weir_error *error);
void weir_hints_free(struct weir_hints *hints);

/* These give NULL if there is none. Either takes NULL. */
const struct weir_hint_set *weir_hints_set(const struct weir_hints *hints, uint64_t id);
const char *weir_hint_value(const struct weir_hint_set *set, const char *key);

/* Before release 5, Open MPI answers MPI_File_get_info with whatever it was given. */
static inline bool weir_hint_step_is_echo(const struct weir_hint_step *step)
{
    return step->release > 0 && step->release < 5;
}

/* These word a file: "ROMIO (UFS)" or "", a JSON list of its steps, and lines beneath its row. */
const char *weir_hints_component(const struct weir_hints *hints,
                                 const struct weir_hinted_file *file, struct weir_prose *prose);
const char *weir_hints_json(const struct weir_hints *hints, const struct weir_hinted_file *file,
                            struct weir_prose *prose);
void weir_hints_add_lines(const struct weir_hints *hints, const struct weir_hinted_file *file,
                          struct weir_table *table);

/* Such as "0-3,8", or "none". */
const char *weir_hints_ranges(const weir_rank_list *ranks, struct weir_prose *prose);

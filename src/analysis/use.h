/* One view of the records of all file layers, and the rule that counts nested layers once. */
#pragma once

#include "analysis/prose.h"
#include "base/amount.h"
#include "base/index.h"
#include "weir/summary.h"

/* Uppermost first. */
enum weir_layer {
    WEIR_LAYER_NETCDF,
    WEIR_LAYER_HDF5,
    WEIR_LAYER_PNETCDF,
    WEIR_LAYER_MPIIO,
    WEIR_LAYER_POSIX,
    WEIR_LAYER_STDIO,
    WEIR_LAYER_DFS,
    WEIR_LAYER_DAOS,
    WEIR_LAYER_META,
    WEIR_LAYERS
};

enum weir_mark {
    WEIR_MARK_SUPPORT = 1,
    WEIR_MARK_SYSTEM = 2,   /* folded by choice */
    WEIR_MARK_OVERFLOW = 4, /* folded for lack of memory */
    WEIR_MARK_MPIIO = 8,
    WEIR_MARK_STANDARD = 16, /* a standard stream that leads to no file */
    WEIR_MARK_LEFT_OUT = WEIR_MARK_SUPPORT | WEIR_MARK_STANDARD,
    WEIR_MARK_LIBRARY = 32, /* used through HDF5 or PnetCDF */
    WEIR_MARK_NETCDF = 64,
    WEIR_MARK_SHARED = 128, /* shifted left by the layer that has a record for all ranks */
};

_Static_assert(WEIR_MARK_SHARED << (WEIR_LAYERS - 1) <= UINT16_MAX, "marks are kept in 16 bits");

/* What is special about some names. Start from zeros. */
struct weir_marks {
    struct weir_index ids;
    WEIR_VECTOR(uint16_t) marks;
};

bool weir_marks_read(const struct weir_log *log, struct weir_marks *marks,
                     struct weir_error *error);
bool weir_marks_set(struct weir_marks *marks, uint64_t id, unsigned mark, struct weir_error *error);
unsigned weir_marks_get(const struct weir_marks *marks, uint64_t id);
int64_t weir_marks_count(const struct weir_marks *marks, unsigned mark);
void weir_marks_free(struct weir_marks *marks);

/* What a rank, or all ranks, did to one name through one layer. */
struct weir_use {
    enum weir_layer layer;
    uint64_t id, part;     /* of the file; and of the dataset or variable, or else the file again */
    int64_t rank, process; /* the latter is of detail */
    unsigned marks;
    int64_t opens, mapped_bytes;
    int64_t calls[WEIR_DIRECTIONS], bytes[WEIR_DIRECTIONS];
    double seconds[WEIR_TASKS];
    double start[WEIR_DIRECTIONS], end[WEIR_DIRECTIONS];
    int64_t slowest_rank, slowest_bytes; /* these four are for a record of all ranks */
    double slowest_seconds, bytes_variance;
    int64_t nonblocking[WEIR_DIRECTIONS]; /* among the calls */
    double wait_seconds;                  /* among the seconds */
    bool has_unknown; /* among the bytes and times that such a record should have */
};

const char *weir_layer_name(enum weir_layer layer);

/* The layer with this name, or with its name in a heat map; or else WEIR_LAYERS. */
enum weir_layer weir_layer_named(const char *name);

/* Visits the layers in order, marking the files of the upper ones on the way. */
typedef bool weir_use_visitor(const struct weir_use *use, void *context, struct weir_error *error);
bool weir_uses_visit(const struct weir_log *log, struct weir_marks *marks, enum weir_rows rows,
                     weir_use_visitor *visit, void *context, struct weir_error *error);

/* The same for the records of only the layers above this one. */
bool weir_uses_visit_above(const struct weir_log *log, struct weir_marks *marks,
                           enum weir_layer layer, weir_use_visitor *visit, void *context,
                           struct weir_error *error);

enum weir_tier {
    WEIR_TIER_SYSTEM,
    WEIR_TIER_MPIIO,
    WEIR_TIER_LIBRARY,
    WEIR_TIER_NETCDF,
    WEIR_TIERS
};

/* Time by layer and task. Unknown times add nothing. Start from zeros. */
struct weir_stack {
    double layers[WEIR_LAYERS][WEIR_TASKS];
    double tiers[WEIR_TIERS][WEIR_TIERS][WEIR_TASKS]; /* by the top tier of the file, then by own */
    double beneath[WEIR_TASKS]; /* POSIX's time on files that MPI-IO also used */
};

void weir_stack_add(struct weir_stack *stack, const struct weir_use *use, double weight);
void weir_stack_merge(struct weir_stack *into, const struct weir_stack *from);

/* The time with nested layers counted once, and the task that took most of it. */
double weir_stack_seconds(const struct weir_stack *stack);
double weir_stack_share(const struct weir_stack *stack, enum weir_task task);
enum weir_task weir_stack_task(const struct weir_stack *stack);

double weir_tasks_total(const double seconds[WEIR_TASKS]);

/* The uses of one name, added up. */
struct weir_file {
    uint64_t id;
    struct weir_stack stack;
    double seconds, volume; /* as of weir_file_weigh */
    int64_t bytes[WEIR_LAYERS][WEIR_DIRECTIONS];
    bool is_timed;
    bool has_data_layer; /* or else only META has a record */
};

void weir_file_start(struct weir_file *file, uint64_t id);
void weir_file_add(struct weir_file *file, const struct weir_use *use);
void weir_file_weigh(struct weir_file *file);

/* What the program asked for: the bytes of the uppermost layer stand for those beneath. */
int64_t weir_file_bytes(const struct weir_file *file, enum weir_direction direction);

/* `all` is the seconds that its share is of. */
struct weir_summary_file weir_file_describe(const struct weir_log *log,
                                            const struct weir_marks *marks,
                                            const struct weir_file *file, double all,
                                            struct weir_prose *prose);

const char *weir_file_name(const struct weir_log *log, uint64_t id, struct weir_prose *prose);

/* What each dataset, variable and MPI-IO file did, and what the layers beneath did for it. */
#pragma once

#include "analysis/topic.h"
#include "analysis/use.h"

struct weir_traffic {
    int64_t calls[WEIR_DIRECTIONS], bytes[WEIR_DIRECTIONS];
    double seconds;
};

enum weir_floor { WEIR_FLOOR_OWN, WEIR_FLOOR_MPIIO, WEIR_FLOOR_POSIX, WEIR_FLOORS };

/* HDF5's calls on a file's attributes, and on its groups. */
enum weir_upkeep { WEIR_UPKEEP_ATTRIBUTES, WEIR_UPKEEP_GROUPS, WEIR_UPKEEPS };

struct weir_upkeep_calls {
    int64_t calls[WEIR_UPKEEPS];
    double seconds[WEIR_UPKEEPS];
};

/* One whose id is its file's stands for the layer's calls on the file as a whole. */
struct weir_object {
    uint64_t file, id;
    enum weir_layer layer;
    struct weir_traffic floors[WEIR_FLOORS];
    struct weir_upkeep_calls upkeep; /* among its own time */
    double moving[WEIR_DIRECTIONS];  /* the same */
};

/* Start from zeros. */
struct weir_objects {
    WEIR_VECTOR(struct weir_object) each; /* by file, by layer, and then costliest first */
    bool are_linked;                      /* the log tells what lies beneath */
};

bool weir_objects_read(const struct weir_log *log, struct weir_marks *marks,
                       struct weir_objects *objects, struct weir_error *error);

/* "HDF5 /grid: 20 writes (160 KiB), 1.20 s -> POSIX ..." */
const char *weir_object_line(const struct weir_object *object, const struct weir_log *log,
                             struct weir_prose *prose);

/* Its name within the file; empty for the file itself. */
const char *weir_object_name(const struct weir_log *log, uint64_t file, uint64_t id,
                             struct weir_prose *prose);

void weir_traffic_add(struct weir_traffic *sum, const struct weir_traffic *more);

/* Adds lines on a file's costliest objects to the table's row, and gives a JSON cell of all. */
struct weir_cell weir_objects_describe(const struct weir_objects *objects, uint64_t file,
                                       struct weir_table *table);

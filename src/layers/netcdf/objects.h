/* The open files and variables of netCDF and of PnetCDF, which share one data model. The level of
 * a call tells the two libraries apart. */
#pragma once

#include "layers/library/guard.h"
#include "layers/mpi/abi.h"
#include "runtime/table.h"

#pragma GCC visibility push(hidden)

#define WEIR_NC_PICK(level, netcdf, pnetcdf)                                                       \
    ((level) == WEIR_LEVEL_NETCDF ? (int)(netcdf) : (int)(pnetcdf))
#define WEIR_NC_SLOT(level, name) WEIR_NC_PICK(level, CELL_NETCDF_##name, CELL_PNETCDF_##name)

/* The libraries' own values. */
enum {
    WEIR_NC_ERANGE = -60, /* the data moved, though some of it did not fit the type */
    WEIR_NC_MAX_NAME = 256,
    WEIR_NC_FORMATX_NC_HDF5 = 2,
    WEIR_NC_FORMATX_NCZARR = 10,
    WEIR_NC_REQ_NULL = -1,
    WEIR_NC_GET_REQ_ALL = -2,
    WEIR_NC_PUT_REQ_ALL = -3,
};

/* The file that a call is on. netCDF's `id` also says which group. */
struct weir_nc_target {
    struct weir_instance *instance;
    enum weir_level level;
    int id;
};

#define WEIR_NC_TARGET(event, level)                                                               \
    ((struct weir_nc_target){(event)->instance, level, (event)->id})

struct weir_nc_file {
    struct weir_name *name; /* NULL while it is closed */
    struct weir_cell *cell; /* of the thread that used it last */
    uint32_t era;           /* changes whenever its ids may come to mean something else */
    bool is_parallel;
    /* PnetCDF keeps totals of its own: how to ask for them, and what has been counted of them. */
    int (*ask_total[WEIR_DIRECTIONS])(int id, int64_t *bytes);
    int64_t counted[WEIR_DIRECTIONS];
};

struct weir_nc_variable {
    struct weir_nc_file *file;
    struct weir_name *name;
    struct weir_cell *cell; /* of the thread that used it last */
    uint32_t era;           /* the file's, when the rest was learned */
    int id, dimensions;
    bool has_records;
    int64_t element_size, fixed_points;
};

/* The name of the file at a path or URL, or NULL. */
struct weir_name *weir_nc_name(const char *path);

/* These give NULL for an id that the library does not know, and when memory has run out. */
struct weir_nc_file *weir_nc_file_opened(const struct weir_nc_target *target,
                                         struct weir_name *name, bool is_parallel);
struct weir_nc_file *weir_nc_file_of(const struct weir_nc_target *target);
struct weir_nc_variable *weir_nc_variable_learn(const struct weir_nc_target *target, int id);

WEIR_INLINE void weir_nc_file_forget(struct weir_nc_file *file)
{
    file->name = NULL;
    file->cell = NULL;
    file->era++;
}

WEIR_INLINE uint64_t weir_nc_key(const void *owner, int first, int second)
{
    return weir_hash_word((uintptr_t)owner) ^ ((uint64_t)(uint32_t)first << 32 | (uint32_t)second);
}

WEIR_INLINE struct weir_nc_variable *weir_nc_variable_of(const struct weir_nc_target *target,
                                                         int id)
{
    struct weir_nc_variable *variable =
        weir_handle_find(WEIR_HANDLE_NC_VARIABLE, weir_nc_key(target->instance, target->id, id));
    if (weir_likely(variable && variable->file && variable->era == variable->file->era))
        return variable;
    return weir_nc_variable_learn(target, id);
}

/* The elements that it has now, or -1. Only for use after the library has accessed all of it. */
int64_t weir_nc_variable_points(const struct weir_nc_target *target,
                                const struct weir_nc_variable *variable);

/* Notes what netCDF has said of a dimension's length. */
void weir_nc_length_heard(const struct weir_nc_target *target, int dimension, int64_t length);

/* The calling thread's cells, or NULL. */
struct weir_cell *weir_nc_variable_cell(struct weir_thread *thread, enum weir_level level,
                                        struct weir_nc_variable *variable);

WEIR_INLINE struct weir_cell *weir_nc_file_cell(struct weir_thread *thread, enum weir_level level,
                                                struct weir_nc_file *file)
{
    struct weir_cell *cell = file->cell;
    if (weir_likely(cell && cell->owner == thread))
        return cell;
    int module = WEIR_NC_PICK(level, WEIR_NETCDF_FILE, WEIR_PNETCDF_FILE);
    return file->cell = file->name ? weir_cell_of(thread, file->name, module) : NULL;
}

/* Brings a PnetCDF file's bytes up to the library's totals. */
void weir_nc_file_catch_up(struct weir_thread *thread, struct weir_nc_file *file, int id);

/* Asks the caller's library something that it answers from memory, and gives whether it did. The
 * function is named without its prefix, and the arguments are words or narrower. */
#define weir_nc_ask(target, function, ...)                                                         \
    weir_nc_forward(target,                                                                        \
                    (target)->level == WEIR_LEVEL_NETCDF ? "nc_" #function : "ncmpi_" #function,   \
                    (const uintptr_t[9]){WEIR_WORDS(__VA_ARGS__)})
bool weir_nc_forward(const struct weir_nc_target *target, const char *function,
                     const uintptr_t words[9]);

#pragma GCC visibility pop

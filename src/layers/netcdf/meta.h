/* The events and hooks of netCDF's and PnetCDF's calls that access no variable. */
#pragma once

#include "layers/netcdf/objects.h"

#pragma GCC visibility push(hidden)

struct weir_nc_meta {
    struct weir_call call;
    struct weir_instance *instance;
    enum weir_level level;
    int id, varid;
    bool opens, creates, is_parallel, closes, has_varid;
    const char *path;
    const int *new_id; /* of the file or variable that the call gives */
    struct weir_name *name;
    struct weir_nc_file *file;
};

bool weir_nc_meta_begin(struct weir_nc_meta *event);
void weir_nc_open(struct weir_nc_meta *event, intptr_t result);
void weir_nc_close(struct weir_nc_meta *event, intptr_t result);
void weir_nc_redef(struct weir_nc_meta *event, intptr_t result);
void weir_nc_sync(struct weir_nc_meta *event, intptr_t result);
void weir_nc_rename(struct weir_nc_meta *event, intptr_t result);
void weir_nc_variable_open(struct weir_nc_meta *event, intptr_t result);
void weir_nc_other(struct weir_nc_meta *event, intptr_t result);

/* nc_inq_dimlen, which is heard even when netCDF calls it itself. */
struct weir_nc_length {
    struct weir_call call;
    struct weir_instance *instance;
    int id, dimension;
    const size_t *length;
    struct weir_nc_meta meta;
    bool is_counted;
};

bool weir_nc_length_begin(struct weir_nc_length *event);
void weir_nc_length(struct weir_nc_length *event, intptr_t result);

#pragma GCC visibility pop

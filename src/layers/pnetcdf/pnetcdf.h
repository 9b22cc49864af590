/* The events and hooks of PnetCDF's accesses and waits. */
#pragma once

#include "layers/netcdf/access.h"

#pragma GCC visibility push(hidden)

void weir_pnetcdf_access(struct weir_nc_access *event, intptr_t result);

/* mput and mget, which have a selection for each of several variables. */
struct weir_pnetcdf_many {
    struct weir_call call;
    struct weir_instance *instance;
    int id, number;
    uint8_t direction, form, manner;
    const int *varids;
    const int64_t *const *counts, *const *strides;
};

bool weir_pnetcdf_many_begin(struct weir_pnetcdf_many *event);
void weir_pnetcdf_many(struct weir_pnetcdf_many *event, intptr_t result);

struct weir_pnetcdf_wait {
    struct weir_call call;
    struct weir_instance *instance;
    int id, number;
    bool is_collective, cancels;
    const int *requests;
    struct weir_nc_file *file;
    struct weir_name *name;
};

bool weir_pnetcdf_wait_begin(struct weir_pnetcdf_wait *event);
void weir_pnetcdf_wait(struct weir_pnetcdf_wait *event, intptr_t result);

/* Remembers which variable a request is for. The program need not have kept the `request`. */
void weir_pnetcdf_posted(const struct weir_nc_variable *variable, enum weir_direction direction,
                         const int *request);

#pragma GCC visibility pop

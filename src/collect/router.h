/* Settles where each traced call goes: to Weir's trace, to one of Darshan's DXT modules, or out.
 * No call is stored twice, so readers simply take both. */
#pragma once

#include "collect/harvest.h"
#include "weir/trace.h"

struct weir_router {
    struct weir_harvest *harvest;
    struct weir_dxt *dxt; /* NULL unless a DXT module is on */
    struct weir_index keys;
    WEIR_VECTOR(struct weir_accesses {
        uint64_t all;
        uint64_t small;
        uint64_t unaligned;
    })
    accesses; /* by key */
    bool has_failed;
    struct weir_error error;
};

/* `folder` must last as long as the harvest. */
void weir_router_start(struct weir_router *router, struct weir_harvest *harvest,
                       const char *folder);

/* Whether the settings exclude a layer's calls on an object with these stopped modules. */
bool weir_router_stops(enum weir_traced_layer layer, uint64_t stopped);

/* False if the call is for Weir's trace. */
bool weir_router_takes(struct weir_router *router, enum weir_traced_layer layer, uint64_t stopped,
                       int32_t rank, const struct weir_traced_call *call);

/* Writes the DXT modules, and frees all. */
bool weir_router_finish(struct weir_router *router, struct weir_error *error);

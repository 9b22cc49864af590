/* The counter schema: what modules exist and what their counters mean. The tables themselves are
 * generated from spec/counters. */
#pragma once

#include "counters.h"
#include "weir/types.h"

struct weir_counter {
    const char *name;
    const char *description;
    enum weir_type type;
    enum weir_unit unit;
    enum weir_rule rule;
    int16_t partner;   /* the counter that the rule names, or -1 */
    int16_t cell_slot; /* where the runtime keeps it, or -1 */
};

struct weir_module {
    const char *name;
    const char *prefix;
    enum weir_module_id id;
    int slot;    /* in a Darshan 3.41 header, or -1 for a module of the trailer */
    int version; /* of the records that Weir writes there */
    int counter_count;
    const struct weir_counter *counters;
};

extern const struct weir_module weir_modules[WEIR_MODULES];

/* The index of the counter with this name, prefix left off, or -1. */
int weir_module_find(const struct weir_module *module, const char *name);

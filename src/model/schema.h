/* The counter schema: what modules exist and what their counters mean. The tables themselves are
 * generated from spec/counters. */
#pragma once

#include "counters.h"
#include "weir/types.h"

/* What merging and anonymising must know of a counter beyond its unit. */
enum weir_sense {
    WEIR_SENSE_PLAIN,
    WEIR_SENSE_WORD,    /* text that gives nothing away */
    WEIR_SENSE_LABEL,   /* a number that identifies a job, process or device */
    WEIR_SENSE_PROCESS, /* a PROCESS_NUMBER */
};

/* What a module's records are named by: paths, other private text, or harmless words. */
enum weir_names_kind { WEIR_NAMES_PATH, WEIR_NAMES_TEXT, WEIR_NAMES_WORD };

struct weir_counter {
    const char *name;
    const char *description;
    enum weir_type type;
    enum weir_unit unit;
    enum weir_sense sense;
    enum weir_rule rule;
    int16_t partner;   /* the counter that the rule names, or -1 */
    int16_t cell_slot; /* where the runtime keeps it, or -1 */
};

enum { WEIR_FORM_WORD, WEIR_FORM_ADDED, WEIR_FORM_HALF, WEIR_FORM_TEXT, WEIR_FORM_UUID };

struct weir_record_field {
    int16_t counter; /* or -1 for bytes to pass over */
    uint8_t size, form;
    bool is_sign; /* a 2.x record is a row of the module if one such field is positive */
};

enum { WEIR_TRAIT_THREADS = 1, WEIR_TRAIT_NO_OFFSETS = 2 }; /* of a trace's events */

/* The record version that stands for Darshan's file version 2.00; 2.01 is the next, and so on. */
enum { WEIR_VERSION_2 = 200 };

/* How Darshan stores a module's counters after a record's id and rank, in some versions. */
struct weir_record_layout {
    uint32_t first_version, last_version;
    uint32_t size;
    uint8_t traits;
    bool is_plain;                          /* every counter in order, each in a word */
    const struct weir_record_field *fields; /* the last has no size */
};

/* What there is to a Darshan module's records beyond a layout. */
enum weir_shape {
    WEIR_SHAPE_PLAIN,
    WEIR_SHAPE_HEADING, /* one record, before those of the next module in the same region */
    WEIR_SHAPE_HEAT,
    WEIR_SHAPE_STRIPES,
    WEIR_SHAPE_TRACE,
    WEIR_SHAPE_SERVERS,
};

struct weir_module {
    const char *name;
    const char *prefix;
    const char *description;
    enum weir_module_id id;
    int slot;    /* in a Darshan 3.41 header, or -1 for a module of the trailer */
    int version; /* of the records that Weir writes there */
    int counter_count;
    const struct weir_counter *counters;
    bool is_by_rank; /* its records are never reduced over ranks */
    enum weir_shape shape;
    enum weir_names_kind names;
    const char *lists[WEIR_MOST_LISTS];
    const struct weir_record_layout *layouts; /* the last has no fields */
};

extern const struct weir_module weir_modules[WEIR_MODULES];

/* The index of the counter with this name, prefix left off, or -1. */
int weir_module_find(const struct weir_module *module, const char *name);

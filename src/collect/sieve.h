/* The settings that choose what a log holds: which modules, programs, ranks and names. */
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "model/schema.h"
#include "model/settings.h"

#include <regex.h>

#define WEIR_MODULE_BIT(id) (1ULL << (id))
#define WEIR_DXT_MODULES (WEIR_MODULE_BIT(WEIR_DXT_POSIX) | WEIR_MODULE_BIT(WEIR_DXT_MPIIO))

enum { WEIR_CHOICES_LONGEST = 8192 };

/* What one side of the settings lists: to exclude, or to include after all. */
struct weir_sieve_side {
    uint64_t modules;
    WEIR_VECTOR(struct weir_sieve_pattern {
        regex_t *regex;
        uint64_t modules; /* or 0 for a program's */
    })
    patterns;
    WEIR_VECTOR(struct weir_sieve_range {
        int64_t first;
        int64_t last;
    })
    ranks;
};

/* Zeros let everything pass. */
struct weir_sieve {
    struct weir_settings settings;
    struct weir_sieve_side out, in;
    uint64_t dxt; /* the DXT modules that are on */
    bool is_active;
    struct weir_error junk; /* the first item that was passed over, or empty */
};

void weir_sieve_make(struct weir_sieve *sieve, const struct weir_settings *settings);
void weir_sieve_free(struct weir_sieve *sieve);

/* The settings of scope LOG travel in the ledger. False if some had no room. */
bool weir_choices_write(struct weir_settings *settings, char choices[WEIR_CHOICES_LONGEST]);
void weir_choices_read(const char choices[WEIR_CHOICES_LONGEST], struct weir_settings *settings);

bool weir_sieve_stops_program(const struct weir_sieve *sieve, const char *command);
bool weir_sieve_stops_rank(const struct weir_sieve *sieve, int64_t rank);

/* The modules that may have no record of this name; or, for NULL, of any. */
uint64_t weir_sieve_stopped_modules(const struct weir_sieve *sieve, const char *name);

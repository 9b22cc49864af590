/* The pattern that a file's name shares with those of its series: out.0042.h5 gives out.*.h5. */
#pragma once

#include "analysis/prose.h"

#include <stddef.h>
#include <stdint.h>

/* Writes the pattern, which is never longer than the name, and returns its length. */
size_t weir_pattern_write(const char *name, char *pattern);

/* The same, kept in the prose. */
const char *weir_pattern_of(const char *name, struct weir_prose *prose);

/* Equal for names of one pattern. */
uint64_t weir_pattern_id(const char *name);

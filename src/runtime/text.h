/* Measures the formatting of numbers, which happens between the calls that Weir times. */
#pragma once

#include "runtime/cell.h"

#pragma GCC visibility push(hidden)

/* Less says too little about the time since the last write. */
enum { WEIR_TEXT_LEAST = 512, WEIR_TEXT_LEAST_UNBUFFERED = 4096 };

/* The time from the end of one timed write to the start of the next, and what it produced. */
struct weir_stretch {
    uint64_t start, end;
    int64_t bytes;
    const char *sample; /* half of WEIR_TEXT_LEAST bytes of them can be read here */
    bool is_printed;
};

/* Counts the stretch if its pace and its bytes are those of formatted numbers. */
void weir_text_count(const struct weir_cell *file, const struct weir_stretch *stretch);

#pragma GCC visibility pop

/* How long pieces of work took between them, when some ran side by side and some in turn. */
#pragma once

#include "base/vector.h"

/* Work that lay between two times. Without a later end it is taken to overlap all the rest. */
struct weir_span {
    double start, end, seconds;
};

/* The most work in any run of spans that followed each other. It overwrites the spans. */
double weir_chain_seconds(struct weir_span *spans, size_t count);

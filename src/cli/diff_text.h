/* A comparison of two runs as text. */
#pragma once

#include "analysis/diff/comparison.h"

#include <stdio.h>

/* Without `is_whole`, each list has only its greatest changes. */
void weir_comparison_as_text(const struct weir_comparison *comparison, char *const paths[],
                             bool is_whole, FILE *out);

/* How many accesses of each size the program's files had, by layer. */
#pragma once

#include "analysis/use.h"

enum { WEIR_ACCESS_CLASSES = 10 };

/* Start from zeros, which a layer that counts no sizes keeps. */
struct weir_size_classes {
    int64_t counts[WEIR_LAYER_META][WEIR_DIRECTIONS][WEIR_ACCESS_CLASSES];
};

bool weir_size_classes_read(const struct weir_log *log, struct weir_size_classes *classes,
                            struct weir_error *error);

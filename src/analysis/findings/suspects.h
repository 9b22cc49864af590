/* Series or datasets with one fault. Those that cost too little alone are reported together. */
#pragma once

#include "analysis/findings/rule.h"

struct weir_suspect {
    const struct weir_series *series;
    double seconds; /* of wall time to be saved; 0 if it does not have the fault */
};

struct weir_suspects {
    size_t count;
    const void *context;
    struct weir_suspect (*assess)(const struct weir_inquiry *inquiry, size_t number,
                                  const void *context);
    /* Sets the evidence, the text and the change. */
    bool (*word)(struct weir_inquiry *inquiry, size_t number, const void *context,
                 struct weir_finding *finding, struct weir_error *error);
    const char *one, *many; /* "more dataset", "more datasets" */
    bool is_cause;          /* of patterns of access, which are then not reported as well */
};

bool weir_suspects_report(struct weir_inquiry *inquiry, const struct weir_suspects *suspects,
                          struct weir_error *error);

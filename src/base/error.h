/* The error convention outside the runtime: a function that can fail takes a weir_error last, and
 * returns false or NULL once it has worded the cause there. */
#pragma once

#include "weir/types.h"

/* Both return false. The second ends the message with the text for errno. */
__attribute__((format(printf, 2, 3))) bool weir_fail(struct weir_error *error, const char *format,
                                                     ...);
__attribute__((format(printf, 2, 3))) bool weir_fail_errno(struct weir_error *error,
                                                           const char *format, ...);
bool weir_fail_memory(struct weir_error *error);

/* Tells a damaged log from a file that was never meant as one. */
#pragma once

#include <stdbool.h>

bool weir_is_log_name(const char *name);

/* Whether it has a log's name or first bytes, or cannot be read to find out. */
bool weir_may_be_log(const char *path);

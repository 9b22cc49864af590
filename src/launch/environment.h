/* The variables that bring a command's processes into a job. */
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "model/settings.h"

/* Sets them in this process, for its children. */
bool weir_environment_join(const char *folder, const struct weir_clock *clock,
                           struct weir_settings *settings, struct weir_error *error);

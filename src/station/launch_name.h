/* A name for a launch that its ranks on every host agree on without talking. */
#pragma once

#include "model/standing.h"

/* 0 for a process that is not one of several ranks. */
uint64_t weir_launch_name(const struct weir_standing *standing);

/* What `weir top --json` prints. */
#pragma once

#include "live/live.h"
#include "json/values.h"

json_t *weir_json_live(const struct weir_live *live);

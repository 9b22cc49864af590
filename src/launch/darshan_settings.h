/* Takes a centre's settings for Darshan as Weir's own, by spec/darshan.def. */
#pragma once

#include "base/error.h"
#include "model/settings.h"

/* Fills in the settings that are not yet given. What is junk is passed over, and the first such is
 * told in `warning`, if that is still empty. */
void weir_darshan_settings_adopt(struct weir_settings *settings, struct weir_error *warning);

/* Fits text to what Darshan's tools accept. The writer puts whatever this alters in the trailer
 * too, as it was. */
#pragma once

#include "log/darshan.h"
#include "model/job.h"

#include <stdbool.h>

/* Each returns true if nothing had to be altered. */
bool weir_fit_name(const char *name, char fitted[WEIR_DARSHAN_LONGEST_NAME + 1]);
bool weir_fit_job(const struct weir_job *job, bool has_trailer, struct weir_darshan_job *fitted);

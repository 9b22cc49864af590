/* Chooses the job's clock and measures its rate. */
#pragma once

#include "base/clock.h"

/* Takes a millisecond. The origin is the moment of return. */
struct weir_clock weir_clock_calibrate(void);

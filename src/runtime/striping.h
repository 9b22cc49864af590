/* Keeps the layout of a file on Lustre, as the bytes of its attribute, for the collector to decode.
 */
#pragma once

#include "runtime/names.h"

__attribute__((visibility("hidden"))) void weir_striping_read(struct weir_name *name, int fd);

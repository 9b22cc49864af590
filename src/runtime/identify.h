/* Learns what kind of thing an open descriptor leads to. */
#pragma once

#include "runtime/names.h"

/* The name to count a descriptor's data under: a file's, with its block size known, or the name for
 * pipes or for devices. `opened` is the name it was opened by, or NULL. */
struct weir_name *weir_identify(struct weir_thread *thread, int fd, struct weir_name *opened);

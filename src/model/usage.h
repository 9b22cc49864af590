/* What the kernel knows of a process, in the spool's terms. Safe inside the profiled program. */
#pragma once

#include "model/spool.h"

#include <sys/resource.h>

struct weir_usage weir_usage_from(const struct rusage *usage);

/* Reads a /proc/PID/io file. */
struct weir_kernel_io weir_kernel_io_read(const char *path);

/* A number for the caller's PID namespace, or 0. */
uint32_t weir_pid_space(void);

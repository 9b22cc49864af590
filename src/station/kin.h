/* What /proc tells of another process. */
#pragma once

#include <sys/types.h>

/* Its command line, which is empty if unknown. One `free` frees it all. */
char **weir_words_of(pid_t pid);

/* Warnings from inside the program. */
#pragma once

/* Prints "weir: " and the texts, which end with NULL, once for the job that has this folder. Call
 * it only as a program starts: later, descriptor 2 may be any file of the program's. */
__attribute__((sentinel, visibility("hidden"))) void weir_warn(const char *folder, const char *text,
                                                               ...);

/* Lists and removes folders, following no link. */
#pragma once

#include <stdbool.h>

/* Calls `take` with each name in the folder `name` of `at`, for as long as it returns true. Returns
 * whether every one was taken. */
typedef bool weir_name_taker(void *context, const char *name);
bool weir_list(int at, const char *name, weir_name_taker *take, void *context);

bool weir_name_ends_in(const char *name, const char *ending);

/* Deletes an open folder, its files, and the files of the folders in it. */
void weir_folder_erase(int fd, const char *path);

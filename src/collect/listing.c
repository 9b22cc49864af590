/* Walks the entries of a folder. */
#include "collect/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

bool weir_list(int at, const char *name, weir_name_taker *take, void *context)
{
    int fd = openat(at, name, FOLDER_FLAGS);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    bool is_going = listing;
    for (const struct dirent *entry; is_going && (entry = readdir(listing));)
        is_going = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                   take(context, entry->d_name);
    if (listing)
        closedir(listing);
    return is_going;
}

bool weir_name_ends_in(const char *name, const char *ending)
{
    size_t length = strlen(name);
    return length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
}

static bool erase_file(void *folder, const char *name)
{
    unlinkat(*(int *)folder, name, 0);
    return true;
}

static bool erase_entry(void *folder, const char *name)
{
    int at = *(int *)folder, fd = unlinkat(at, name, 0) == 0 ? -1 : openat(at, name, FOLDER_FLAGS);
    if (fd >= 0) {
        weir_list(fd, ".", erase_file, &fd);
        close(fd);
        unlinkat(at, name, AT_REMOVEDIR);
    }
    return true;
}

/* A process that outlives the job may add a file meanwhile. */
void weir_folder_erase(int fd, const char *path)
{
    for (int attempt = 0; attempt < 10 && rmdir(path) != 0; attempt++)
        if (!weir_list(fd, ".", erase_entry, &fd))
            return;
}

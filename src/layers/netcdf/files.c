/* Follows the ids of open files, which both libraries use again after a close. */
#include "layers/netcdf/objects.h"

#include "layers/mpiio/file.h"
#include "runtime/names.h"

#include <errno.h>
#include <limits.h>

/* The low bits of a netCDF id are the group. */
enum { GROUP_BITS = 16, LONGEST_URL = 512 };

/* NC4_inq_var_all has up to 20 parameters, by version, and skips each answer that is null. */
bool weir_nc_forward(const struct weir_nc_target *target, const char *function,
                     const uintptr_t words[9])
{
    typedef uintptr_t word;
    int (*real)(word, word, word, word, word, word, word, word, word, word, word, word, word, word,
                word, word, word, word, word, word) =
        weir_instance_symbol(target->instance, function);
    int saved = errno;
    bool answered =
        real && real(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                     words[8], 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) == 0;
    errno = saved;
    return answered;
}

/* Passwords and tokens, which may precede the host or be in the query, stay out of the log. */
static struct weir_name *name_of_url(const char *url, const char *host)
{
    char text[LONGEST_URL];
    size_t scheme = (size_t)(host - url);
    const char *user_end = memrchr(host, '@', strcspn(host, "/"));
    host = user_end ? user_end + 1 : host;
    size_t rest = strcspn(host, "?#");
    rest = rest < sizeof text - scheme ? rest : sizeof text - scheme - 1;
    *(char *)mempcpy(mempcpy(text, url, scheme), host, rest) = '\0';
    struct weir_name *name = weir_name_label(text, WEIR_NEED_FILES);
    return name ? name : weir_names.everything;
}

struct weir_name *weir_nc_name(const char *path)
{
    /* Blanks and [options] may come before a URL. */
    const char *url = path + strspn(path, " \t");
    while (*url == '[' && strchr(url, ']'))
        url = strchr(url, ']') + 1;
    const char *scheme_end =
        url + strspn(url, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ34");
    if (scheme_end - url < LONGEST_URL / 2 && strncmp(scheme_end, "://", strlen("://")) == 0)
        return name_of_url(url, scheme_end + strlen("://"));
    return weir_library_file(weir_mpiio_without_prefix(path));
}

static uint64_t key_of(const struct weir_nc_target *target)
{
    int id = target->level == WEIR_LEVEL_NETCDF ? target->id >> GROUP_BITS : target->id;
    return weir_nc_key(target->instance, id, 0);
}

struct weir_nc_file *weir_nc_file_opened(const struct weir_nc_target *target,
                                         struct weir_name *name, bool is_parallel)
{
    struct weir_nc_file *file = weir_handle_get(WEIR_HANDLE_NC_FILE, key_of(target), sizeof *file);
    if (!file)
        return NULL;
    *file = (struct weir_nc_file){.name = name, .era = file->era + 1, .is_parallel = is_parallel};
    file->ask_total[WEIR_READ] = weir_instance_symbol(target->instance, "ncmpi_inq_get_size");
    file->ask_total[WEIR_WRITE] = weir_instance_symbol(target->instance, "ncmpi_inq_put_size");
    return name ? file : NULL;
}

/* A file may have been opened before a fork, or by a call that also reported an error. */
__attribute__((noinline)) static struct weir_nc_file *adopt(const struct weir_nc_target *target,
                                                            bool is_parallel)
{
    char path[PATH_MAX];
    size_t length = 0; /* PnetCDF's is an int, which is the low half */
    if (!weir_nc_ask(target, inq_path, target->id, &length) || length >= sizeof path ||
        !weir_nc_ask(target, inq_path, target->id, &length, path))
        return NULL;
    return weir_nc_file_opened(target, weir_nc_name(path), is_parallel);
}

struct weir_nc_file *weir_nc_file_of(const struct weir_nc_target *target)
{
    struct weir_nc_file *file = weir_handle_find(WEIR_HANDLE_NC_FILE, key_of(target));
    return file && file->name ? file : adopt(target, file && file->is_parallel);
}

void weir_nc_file_catch_up(struct weir_thread *thread, struct weir_nc_file *file, int id)
{
    struct weir_cell *cell = weir_nc_file_cell(thread, WEIR_LEVEL_LIBRARY, file);
    for (int direction = 0; cell && direction < WEIR_DIRECTIONS; direction++) {
        int64_t total;
        if (!file->ask_total[direction] || file->ask_total[direction](id, &total) != 0)
            continue;
        cell->slots[CELL_PNETCDF_FILE_BYTES_READ + direction] += total - file->counted[direction];
        file->counted[direction] = total;
    }
}

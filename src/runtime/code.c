/* Reads /proc/self/maps, since the loader's list cannot be walked without a lock that a signal
 * handler or a forked child might never get. */
#include "runtime/code.h"

#include "base/syscall.h"
#include "runtime/table.h"
#include "runtime/workspace.h"

#include <fcntl.h>

static char *read_hex(char *text, uint64_t *number)
{
    for (*number = 0; *text > ' ' && *text != '-'; text++)
        *number = *number * 16 + (uint64_t)(*text <= '9' ? *text - '0' : *text - 'a' + 10);
    return text + (*text != '\0');
}

static char *skip_word(char *text)
{
    text = strchrnul(text, ' ');
    return text + (*text != '\0');
}

/* A line reads START-END RIGHTS OFFSET DEVICE INODE PATH. Returns whether it holds the address. */
static bool parse(char *line, const void *address, struct weir_code *code)
{
    line = read_hex(read_hex(line, &code->start), &code->end);
    if (!weir_code_holds(code, address))
        return false;
    char *inode = skip_word(read_hex(skip_word(line), &code->offset));
    char *gap = skip_word(inode), *path = gap + strspn(gap, " ");
    memmove(gap, path, strlen(path) + 1);
    code->file = *gap == '/' ? weir_name_label(inode, WEIR_NEED_TOTALS) : NULL;
    return true;
}

static void search(struct weir_thread *thread, long fd, const void *address, struct weir_code *code)
{
    char *text = thread->workspace->path;
    size_t held = 0;
    for (long got; (got = weir_syscall(SYS_read, fd, text + held, PATH_MAX - held)) > 0;) {
        thread->kernel_excess[WEIR_READ] += got;
        char *line = text, *end = text + held + got;
        for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line)));
             line = newline + 1) {
            *newline = '\0';
            if (parse(line, address, code))
                return;
        }
        held = (size_t)(end - line);
        memmove(text, line, held);
    }
}

const struct weir_code *weir_code_at(struct weir_thread *thread, const void *address)
{
    struct weir_code **newest = weir_handle_get(WEIR_HANDLE_CODE, 0, sizeof(void *));
    if (!newest || !weir_workspace(thread))
        return NULL;
    for (struct weir_code *code = __atomic_load_n(newest, __ATOMIC_ACQUIRE); code;
         code = code->next)
        if (weir_code_holds(code, address))
            return code;
    struct weir_code found = {0};
    long fd = weir_syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    search(thread, fd, address, &found);
    weir_syscall(SYS_close, fd);
    struct weir_code *code = found.file ? weir_spool_take(sizeof *code, WEIR_NEED_TOTALS) : NULL;
    if (!code)
        return NULL;
    found.block = code->block;
    *code = found;
    do
        code->next = __atomic_load_n(newest, __ATOMIC_RELAXED);
    while (!__sync_bool_compare_and_swap(newest, code->next, code));
    return code;
}

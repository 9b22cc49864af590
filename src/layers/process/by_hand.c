/* The wrappers that no row can describe: vfork, and the exec calls that take a list. */
#include "runtime/symbols.h"
#include "runtime/thread.h"

#include <stdarg.h>
#include <unistd.h>

__attribute__((used)) void *weir_vfork_prepare(void)
{
    static void *real;
    if (!real)
        real = weir_symbol_next("vfork", NULL);
    weir_thread_expect_vfork();
    return real;
}

/* The child returns first and overwrites any frame of ours, so we jump and leave none. */
__asm__(".text\n"
        ".globl vfork, __vfork\n"
        ".type vfork, %function\n"
        ".type __vfork, %function\n"
        "vfork:\n"
        "__vfork:\n"
        ".cfi_startproc\n"
#if defined(__x86_64__)
        "endbr64\n"
        "push %rax\n"
        ".cfi_adjust_cfa_offset 8\n"
        "call weir_vfork_prepare\n"
        "pop %rcx\n"
        ".cfi_adjust_cfa_offset -8\n"
        "jmp *%rax\n"
#else
        "hint 34\n" /* bti c */
        "stp x29, x30, [sp, -16]!\n"
        ".cfi_adjust_cfa_offset 16\n"
        ".cfi_rel_offset x30, 8\n"
        "bl weir_vfork_prepare\n"
        "ldp x29, x30, [sp], 16\n"
        ".cfi_adjust_cfa_offset -16\n"
        ".cfi_restore x30\n"
        "mov x16, x0\n"
        "br x16\n"
#endif
        ".cfi_endproc\n"
        ".size vfork, . - vfork\n"
        ".size __vfork, . - __vfork\n");

enum list_form { PLAIN, SEARCHING, WITH_ENVIRONMENT };

static int exec_list(enum list_form form, const char *program, const char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    while (va_arg(counting, char *))
        count++;
    va_end(counting);

    char *words[count + 1];
    words[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        words[i] = va_arg(rest, char *);
    if (form == WITH_ENVIRONMENT)
        return execve(program, words, va_arg(rest, char **));
    return form == SEARCHING ? execvp(program, words) : execv(program, words);
}

WEIR_EXPORT int execl(const char *path, const char *arg, ...)
{
    va_list rest;
    va_start(rest, arg);
    int result = exec_list(PLAIN, path, arg, rest);
    va_end(rest);
    return result;
}

WEIR_EXPORT int execlp(const char *file, const char *arg, ...)
{
    va_list rest;
    va_start(rest, arg);
    int result = exec_list(SEARCHING, file, arg, rest);
    va_end(rest);
    return result;
}

WEIR_EXPORT int execle(const char *path, const char *arg, ...)
{
    va_list rest;
    va_start(rest, arg);
    int result = exec_list(WITH_ENVIRONMENT, path, arg, rest);
    va_end(rest);
    return result;
}

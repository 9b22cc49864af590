/* Reads the kernel's accounts of a process. */
#include "model/usage.h"

#include "base/digits.h"
#include "base/syscall.h"

#include <fcntl.h>
#include <sys/stat.h>

static int64_t microseconds(struct timeval time)
{
    return time.tv_sec * 1000000 + time.tv_usec;
}

struct weir_usage weir_usage_from(const struct rusage *usage)
{
    return (struct weir_usage){
        .known = true,
        .user_us = microseconds(usage->ru_utime),
        .system_us = microseconds(usage->ru_stime),
        .peak_bytes = usage->ru_maxrss * 1024,
    };
}

static int64_t field(const char *text, const char *label)
{
    uint64_t number = 0;
    const char *place = strstr(text, label);
    if (place)
        weir_digits_read(place + strlen(label), &number);
    return (int64_t)number;
}

struct weir_kernel_io weir_kernel_io_read(const char *path)
{
    char text[320] = "";
    long fd = weir_syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return (struct weir_kernel_io){0};
    long length = weir_syscall(SYS_read, fd, text, sizeof text - 1);
    weir_syscall(SYS_close, fd);
    return (struct weir_kernel_io){
        .known = length > 0,
        .passed = {field(text, "rchar: "), field(text, "wchar: ")},
        .stored = {field(text, "\nread_bytes: "), field(text, "\nwrite_bytes: ")},
    };
}

uint32_t weir_pid_space(void)
{
    struct stat info = {0};
    weir_syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/ns/pid", &info, 0);
    return (uint32_t)info.st_ino;
}

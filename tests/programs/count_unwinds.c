/* A library that adds a byte to the file `unwinds` for each walk up the stack. */
#include "check.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

_Unwind_Reason_Code _Unwind_Backtrace(_Unwind_Trace_Fn visit, void *argument)
{
    long fd = syscall(SYS_openat, AT_FDCWD, "unwinds", O_WRONLY | O_CREAT | O_APPEND, 0600);
    CHECK(syscall(SYS_write, fd, "u", 1) == 1 && syscall(SYS_close, fd) == 0);
    __typeof__(_Unwind_Backtrace) *real = dlsym(RTLD_NEXT, "_Unwind_Backtrace");
    return real(visit, argument);
}

/* Wording of errors. */
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

bool weir_fail(struct weir_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool weir_fail_errno(struct weir_error *error, const char *format, ...)
{
    int cause = errno;
    char subject[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    errno = cause;
    return weir_fail(error, "%s: %m", subject);
}

bool weir_fail_memory(struct weir_error *error)
{
    return weir_fail(error, "out of memory");
}

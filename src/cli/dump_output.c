/* The way from a dump's buffer to stdout. */
#include "cli/dump.h"

#include "base/error.h"

#include <errno.h>
#include <unistd.h>

bool weir_dump_flush(struct weir_dump *dump)
{
    struct weir_text *out = &dump->out;
    if (out->failed)
        dump->output_errno = ENOMEM;
    for (size_t done = 0; done < out->count && !dump->output_errno;) {
        ssize_t written = write(STDOUT_FILENO, out->items + done, out->count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            dump->output_errno = errno;
    }
    out->count = 0;
    return !dump->output_errno;
}

bool weir_dump_no_memory(const struct weir_dump *dump, struct weir_error *error)
{
    return weir_fail(error, "%s: out of memory", dump->path);
}

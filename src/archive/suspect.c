/* Tells a damaged log from a file that was never meant as one. */
#include "archive/suspect.h"

#include "log/reader.h"

#include <string.h>

bool weir_is_log_name(const char *name)
{
    static const char *const endings[] = {".darshan", ".darshan.gz", ".darshan.bz2",
                                          ".darshan_partial", NULL};
    size_t length = strlen(name);
    for (const char *const *ending = endings; *ending; ending++)
        if (length >= strlen(*ending) && strcasecmp(name + length - strlen(*ending), *ending) == 0)
            return true;
    return false;
}

bool weir_may_be_log(const char *path)
{
    if (weir_is_log_name(path))
        return true;
    struct weir_log log;
    struct weir_error unused;
    uint8_t start[16];
    bool may_be = !weir_source_open(&log.source, path, &unused) ||
                  (log.source.size >= sizeof start &&
                   (!weir_source_read(&log.source, 0, sizeof start, start, &unused) ||
                    weir_log_find_order(&log, start)));
    weir_source_close(&log.source);
    return may_be;
}

/* Holds the versions in a header, which has no checksum, against the releases that could have
 * written them. A wrong one would have sound records read in another layout. */
#include "log/reader.h"

#include <ctype.h>
#include <string.h>

enum { MOST_VERSIONS = 5 };

/* The release that brought each record version from 2 on; 351 stands for those after 3.5.0. */
static const struct {
    int releases[MOST_VERSIONS];
    int last_required; /* writers may choose this version over later ones, for older tools */
} histories[WEIR_MODULES] = {
    [WEIR_POSIX] = {{310, 310, 317}, 4},
    [WEIR_MPIIO] = {{311, 317}, 3},
    [WEIR_STDIO] = {{317}, 2},
    [WEIR_H5F] = {{317, 320}, 3},
    [WEIR_H5D] = {{330}, 2},
    [WEIR_PNETCDF_FILE] = {{317, 341}, 3},
    [WEIR_BGQ] = {{310}, 2},
    [WEIR_LUSTRE] = {{346}, 1},
    [WEIR_DXT_POSIX] = {{351}, 1},
    [WEIR_DXT_MPIIO] = {{320, 351}, 2},
};

static uint32_t version_in(const struct weir_module *module, int release)
{
    uint32_t version = 1;
    for (const int *each = histories[module->id].releases; *each && *each <= release; each++)
        version++;
    return version;
}

/* The latest release whose changes the runtime surely had, or 0. */
static int runtime_release(const struct weir_log *log)
{
    const unsigned char *text = (const unsigned char *)weir_log_find_metadata(log, "lib_ver");
    if (!text || text[0] != '3' || text[1] != '.' || !isdigit(text[2]) || text[3] != '.' ||
        !isdigit(text[4]))
        return 0;
    bool is_prerelease = text[5] == '-';
    return 300 + (text[2] - '0') * 10 + (text[4] - '0') - is_prerelease;
}

/* Conversion keeps lib_ver and brings records up to date, so the runtime sets only a lower bound.
 * A build between two releases may have the file version of one and the records of the other. */
static bool check_section(const struct weir_log *log, struct weir_section *section,
                          struct weir_error *error)
{
    const struct weir_module *module = section->module;
    int runtime = runtime_release(log), before = log->edition->first_release - 1;
    uint32_t least = version_in(module, runtime > before ? runtime : before),
             most = version_in(module, log->edition->next_release), version = section->version;
    bool is_stale = version < least && version < (uint32_t)histories[module->id].last_required;
    if (!version || is_stale || version >= WEIR_VERSION_2 ||
        (version > most && !log->edition->is_wide))
        return weir_fail(error,
                         "%s: the header is damaged: this log cannot have %s records of version %u",
                         log->source.path, section->name, version);
    section->is_newer = !section->layout;
    if (section->is_newer)
        section->module = NULL;
    return true;
}

bool weir_darshan_check_versions(struct weir_log *log, struct weir_error *error)
{
    if (runtime_release(log) >= log->edition->next_release)
        return weir_source_damaged(&log->source, "the header",
                                   "its version is older than the Darshan that wrote it", error);
    for (size_t i = 0; i < log->sections.count; i++) {
        struct weir_section *section = &log->sections.items[i];
        if (section->module && section->extent.length && !check_section(log, section, error))
            return false;
    }
    return true;
}

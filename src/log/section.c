/* The sections of an open log. */
#include "log/reader.h"

#include <string.h>

const struct weir_section *weir_log_section(const struct weir_log *log, size_t index)
{
    return index < log->sections.count ? &log->sections.items[index] : NULL;
}

const struct weir_section *weir_log_find_section(const struct weir_log *log,
                                                 const char *module_name)
{
    for (size_t i = 0; i < log->sections.count; i++)
        if (strcmp(log->sections.items[i].name, module_name) == 0)
            return &log->sections.items[i];
    return NULL;
}

const char *weir_section_name(const struct weir_section *section)
{
    return section->name;
}

const struct weir_module *weir_section_module(const struct weir_section *section)
{
    return section->module;
}

int weir_section_slot(const struct weir_section *section)
{
    return section->slot;
}

uint32_t weir_section_version(const struct weir_section *section)
{
    return section->version;
}

uint64_t weir_section_size(const struct weir_section *section)
{
    return section->extent.length;
}

bool weir_section_is_partial(const struct weir_section *section)
{
    return section->is_partial;
}

bool weir_section_is_heading(const struct weir_section *section)
{
    return section->module && section->module->shape == WEIR_SHAPE_HEADING;
}

bool weir_section_is_trace(const struct weir_section *section)
{
    return section->module && section->module->shape == WEIR_SHAPE_TRACE;
}

bool weir_section_refuse(const struct weir_section *section, struct weir_error *error)
{
    const char *path = section->log->source.path;
    if (!section->is_newer)
        return weir_fail(error, "%s: cannot read the %s module", path, section->name);
    return weir_fail(error,
                     "%s: its %s records are of version %u, which is damage or newer than this "
                     "release of Weir",
                     path, section->name, section->version);
}

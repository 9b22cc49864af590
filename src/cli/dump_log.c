/* The walk of a dump over a log's sections. */
#include "cli/command.h"
#include "cli/dump.h"
#include "cli/dump_layer.h"
#include "weir/format.h"

#include <stdlib.h>

#define RULE "# *******************************************************\n"

enum { PARTS = 6 };
static weir_dump_part *const text_parts[PARTS] = {weir_dump_base, weir_dump_detail,
                                                  weir_dump_dxt,  weir_dump_total,
                                                  weir_dump_file, weir_dump_perf};
static weir_dump_part *const table_parts[PARTS] = {weir_dump_record_rows, weir_dump_detail_rows,
                                                   weir_dump_event_rows};

static int parts_of(const struct weir_section *section)
{
    if (weir_section_is_trace(section))
        return WEIR_DUMP_DXT;
    /* An unknown module may be a layer, so it is named among the sums too. */
    bool has_sums =
        !weir_section_module(section) || weir_layer_find(section, &(struct weir_layer){0});
    return has_sums ? WEIR_DUMP_COUNTERS : WEIR_DUMP_BASE | WEIR_DUMP_DETAIL;
}

void weir_dump_heading(struct weir_dump *dump, const char *module)
{
    weir_text_print(&dump->out, "\n" RULE "# %s module data\n" RULE, module);
}

void weir_dump_warn(struct weir_dump *dump, const char *module, const char *problem, bool is_quiet)
{
    if (dump->format == WEIR_DUMP_TEXT)
        weir_text_print(&dump->out, "# *WARNING*: the %s module %s\n", module, problem);
    if (is_quiet)
        return;
    struct weir_error warning;
    weir_fail(&warning, "%s: the %s module %s", dump->path, module, problem);
    weir_command_failed(&warning);
}

bool weir_dump_wants_module(const struct weir_dump_request *request, const char *name)
{
    for (size_t i = 0; i < request->modules.count; i++)
        if (strcasecmp(request->modules.items[i], name) == 0)
            return true;
    return !request->modules.count;
}

static bool is_asked_for(const struct weir_dump_request *request,
                         const struct weir_section *section)
{
    /* As text, a heading is part of the section that it heads. */
    if (!(request->chosen & parts_of(section)) ||
        (request->format == WEIR_DUMP_TEXT && weir_section_is_heading(section)))
        return false;
    return weir_dump_wants_module(request, weir_section_name(section));
}

static bool choose_sections(struct weir_dump *dump, const struct weir_dump_request *request,
                            struct weir_error *error)
{
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(dump->log, i)); i++) {
        if (!is_asked_for(request, section))
            continue;
        if (!weir_vector_add(&dump->sections, 1))
            return weir_dump_no_memory(dump, error);
        dump->sections.items[dump->sections.count - 1] = section;
    }
    /* A job may well not have used a module, but the name may also be mistyped. */
    for (size_t i = 0; i < request->modules.count && !dump->has_calls; i++) {
        bool is_found = false;
        for (size_t j = 0; j < dump->sections.count; j++)
            is_found |=
                !strcasecmp(request->modules.items[i], weir_section_name(dump->sections.items[j]));
        struct weir_error warning;
        weir_fail(&warning, "%s: nothing to print of a module '%s'", dump->path,
                  request->modules.items[i]);
        if (!is_found)
            weir_command_failed(&warning);
    }
    return true;
}

static bool print_section(struct weir_dump *dump, const struct weir_section *section, int chosen,
                          bool is_whole, struct weir_error *error)
{
    bool is_text = dump->format == WEIR_DUMP_TEXT;
    char name[256];
    weir_escape(weir_section_name(section), WEIR_ESCAPE_LINE, name, sizeof name);
    bool is_left_to_calls = dump->has_calls && weir_section_is_trace(section);
    if (is_text && !is_left_to_calls)
        weir_dump_heading(dump, name);
    if (weir_section_is_partial(section))
        weir_dump_warn(dump, name,
                       "is incomplete: the profiler ran out of memory and dropped records",
                       chosen & WEIR_DUMP_INCOMPLETE);
    if (weir_section_size(section) == 0 || is_left_to_calls)
        return true;
    if (!weir_section_module(section)) {
        /* A dump that is bound to fail has one message, at its end. */
        weir_dump_warn(dump, name, "is left out: this release of Weir cannot read it", !is_whole);
        return true;
    }
    if (is_text && strcmp(name, "MPI-IO") == 0 && weir_section_version(section) == 1)
        weir_text_put_string(&dump->out, "# WARNING: in version 1 of this module, "
                                         "MPIIO_F_WRITE_START_TIMESTAMP may be wrong\n");
    weir_dump_part *const *parts = is_text ? text_parts : table_parts;
    for (int i = 0; i < PARTS; i++)
        if (parts[i] && (chosen & parts_of(section)) >> i & 1 && !parts[i](dump, section, error))
            return false;
    return true;
}

static bool print_log(struct weir_dump *dump, const struct weir_dump_request *request,
                      struct weir_error *error)
{
    /* A damaged trailer is refused before any line. With a lost one, or a newer module, the rest
     * is worth printing before the complaint. */
    struct weir_error flaw;
    bool is_whole = weir_log_verify(dump->log, &flaw);
    if (!is_whole && weir_log_trailer(dump->log) == WEIR_TRAILER_PRESENT)
        return weir_fail(error, "%s", flaw.message);
    dump->has_calls = request->chosen & WEIR_DUMP_DXT && weir_log_has_trace(dump->log) &&
                      (request->is_filtered || weir_log_has_own_trace(dump->log));
    if (!choose_sections(dump, request, error) ||
        !weir_log_check_sync_times(dump->log, &dump->lacks_sync_times, error))
        return false;
    bool is_trace = !(request->chosen & WEIR_DUMP_COUNTERS);
    if (dump->format == WEIR_DUMP_TEXT)
        weir_dump_preamble(dump);
    else if (dump->format == WEIR_DUMP_CSV)
        (is_trace ? weir_dump_event_header : weir_dump_record_header)(dump);
    if (dump->format == WEIR_DUMP_TEXT && is_trace && !dump->sections.count && !dump->has_calls)
        weir_text_put_string(&dump->out, "\n# no DXT module data\n");
    for (size_t i = 0; i < dump->sections.count; i++)
        if (!print_section(dump, dump->sections.items[i], request->chosen, is_whole, error))
            return false;
    if (dump->has_calls && !weir_dump_calls(dump, request, error))
        return false;
    return is_whole || weir_fail(error, "%s", flaw.message);
}

int weir_dump_log(const char *path, const struct weir_dump_request *request)
{
    struct weir_error error;
    struct weir_log *log = weir_log_open(path, &error);
    if (!log)
        return weir_command_failed(&error);
    struct weir_dump dump = {.path = path,
                             .log = log,
                             .format = request->format,
                             .has_detail = request->chosen & WEIR_DUMP_DETAIL};
    bool is_printed = print_log(&dump, request, &error);
    bool is_written = weir_dump_flush(&dump);
    free(dump.out.items);
    free(dump.sections.items);
    weir_log_close(log);
    if (!is_written)
        return weir_command_output_failed(dump.output_errno);
    return is_printed ? 0 : weir_command_failed(&error);
}

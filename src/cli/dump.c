/* weir dump: its options, and the walk over a log's sections. */
#include "cli/dump.h"

#include "cli/command.h"
#include "weir/format.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

/* A set of these is what was asked for. The parts come in the order of printing. */
enum {
    BASE = 1 << 0,
    DETAIL = 1 << 1,
    TOTAL = 1 << 2,
    FILES = 1 << 3,
    PERF = 1 << 4,
    PARTS = BASE | DETAIL | TOTAL | FILES | PERF,
    INCOMPLETE = 1 << 5,
    /* Keeps a set apart from the characters that getopt returns. */
    CHOICE = 1 << 8,
};

static weir_dump_part *const parts[] = {weir_dump_base, weir_dump_detail, weir_dump_total,
                                        weir_dump_file, weir_dump_perf};

static const struct option options[] = {
    {"base", no_argument, NULL, CHOICE | BASE},
    {"detail", no_argument, NULL, CHOICE | BASE | DETAIL},
    {"total", no_argument, NULL, CHOICE | TOTAL},
    {"file", no_argument, NULL, CHOICE | FILES},
    {"perf", no_argument, NULL, CHOICE | PERF},
    {"show-incomplete", no_argument, NULL, CHOICE | INCOMPLETE},
    {"all", no_argument, NULL, CHOICE | BASE | TOTAL | FILES | PERF | INCOMPLETE},
    {"help", no_argument, NULL, 'h'},
    {0},
};

#define RULE "# *******************************************************\n"

/* Marks the dump, and says the same on stderr, which a script's filter does not hide. */
static void warn(struct weir_dump *dump, const char *module, const char *problem, bool is_quiet)
{
    weir_text_print(&dump->out, "# *WARNING*: the %s module %s\n", module, problem);
    if (is_quiet)
        return;
    struct weir_error warning;
    weir_fail(&warning, "%s: the %s module %s", dump->path, module, problem);
    weir_command_failed(&warning);
}

static bool print_section(struct weir_dump *dump, const struct weir_section *section, int chosen,
                          struct weir_error *error)
{
    char name[256];
    weir_escape(weir_section_name(section), WEIR_ESCAPE_LINE, name, sizeof name);
    /* Traces have lines of their own, and no counters. */
    if (strncmp(name, "DXT_", strlen("DXT_")) == 0)
        return true;
    weir_text_print(&dump->out, "\n" RULE "# %s module data\n" RULE, name);
    if (weir_section_is_partial(section))
        warn(dump, name, "is incomplete: the profiler ran out of memory and dropped records",
             chosen & INCOMPLETE);
    if (weir_section_size(section) == 0)
        return true;
    if (!weir_section_module(section)) {
        warn(dump, name, "is left out: this release of Weir cannot read it", false);
        return true;
    }
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (chosen >> i & 1 && !parts[i](dump, section, error))
            return false;
    return true;
}

static bool print_log(struct weir_dump *dump, int chosen, struct weir_error *error)
{
    /* A damaged trailer is refused before any line. A lost one leaves a sound Darshan log, which
     * is worth printing before the complaint. */
    bool is_whole = weir_log_verify(dump->log, error);
    if (!is_whole && weir_log_trailer(dump->log) != WEIR_TRAILER_LOST)
        return false;
    weir_dump_preamble(dump);
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(dump->log, i)); i++)
        if (!print_section(dump, section, chosen, error))
            return false;
    return is_whole;
}

static int dump_path(const char *path, int chosen)
{
    struct weir_error error;
    struct weir_log *log = weir_log_open(path, &error);
    if (!log)
        return weir_command_failed(&error);
    struct weir_dump dump = {.path = path, .log = log};
    bool is_printed = print_log(&dump, chosen, &error);
    bool is_written = weir_dump_flush(&dump);
    free(dump.out.items);
    weir_log_close(log);
    if (!is_written)
        return weir_command_output_failed(dump.output_errno);
    return is_printed ? 0 : weir_command_failed(&error);
}

static int dump_main(int argc, char **argv)
{
    int chosen = 0;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h')
            return weir_command_help(&weir_dump_command);
        if (!(option & CHOICE))
            return weir_command_misused(&weir_dump_command, NULL);
        chosen |= option;
    }
    if (argc - optind != 1)
        return weir_command_misused(&weir_dump_command, "name one log");
    return dump_path(argv[optind], chosen & PARTS ? chosen : chosen | BASE);
}

const struct weir_command weir_dump_command = {
    .name = "dump",
    .arguments = "[OPTION...] LOG",
    .summary = "Print every counter of a log, in the lines of darshan-parser.",
    .options = "  --base             a line for each counter of each record (the default)\n"
               "  --detail           --base, and each process's share of shared records\n"
               "  --total            each layer's counters over all its files\n"
               "  --file             how many files were read, written and shared\n"
               "  --perf             each layer's time and bandwidth, by its slowest rank\n"
               "  --show-incomplete  do not warn on stderr of modules that dropped records\n"
               "  --all              all of these but --detail\n",
    .main = dump_main,
};

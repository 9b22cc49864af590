/* weir dump: its options. */
#include "cli/dump.h"

#include "cli/command.h"

#include <getopt.h>
#include <stdlib.h>

/* Keeps a set of parts apart from the characters that getopt returns. */
enum { CHOICE = 1 << 8, GO_ON = -1 };

static const struct option options[] = {
    {"base", no_argument, NULL, CHOICE | WEIR_DUMP_BASE},
    {"detail", no_argument, NULL, CHOICE | WEIR_DUMP_BASE | WEIR_DUMP_DETAIL},
    {"dxt", no_argument, NULL, CHOICE | WEIR_DUMP_DXT},
    {"total", no_argument, NULL, CHOICE | WEIR_DUMP_TOTAL},
    {"file", no_argument, NULL, CHOICE | WEIR_DUMP_FILE},
    {"perf", no_argument, NULL, CHOICE | WEIR_DUMP_PERF},
    {"show-incomplete", no_argument, NULL, CHOICE | WEIR_DUMP_INCOMPLETE},
    {"all", no_argument, NULL, CHOICE | WEIR_DUMP_BASE | WEIR_DUMP_SUMS | WEIR_DUMP_INCOMPLETE},
    {"format", required_argument, NULL, 'f'},
    {"module", required_argument, NULL, 'm'},
    {"from", required_argument, NULL, 's'},
    {"to", required_argument, NULL, 'e'},
    {"rank", required_argument, NULL, 'r'},
    {"version", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static int misused(const char *problem)
{
    return weir_command_misused(&weir_dump_command, problem);
}

static int take_format(struct weir_dump_request *request, const char *name)
{
    static const char *const names[] = {"text", "csv", "json"};
    for (request->format = WEIR_DUMP_TEXT; request->format <= WEIR_DUMP_JSON; request->format++)
        if (strcmp(name, names[request->format]) == 0)
            return GO_ON;
    return misused("the format is text, csv or json");
}

static int take_modules(struct weir_dump_request *request, char *names)
{
    while (names) {
        const char **name = weir_vector_add(&request->modules, 1);
        if (!name)
            return weir_command_failed(&(struct weir_error){"out of memory"});
        *name = strsep(&names, ",");
    }
    return GO_ON;
}

static int take_time(struct weir_dump_request *request, const char *text, int64_t *time)
{
    char *end;
    double seconds = strtod(text, &end);
    *time = weir_trace_time(seconds);
    request->is_filtered = true;
    return end > text && !*end && seconds >= 0
               ? GO_ON
               : misused("--from and --to take seconds since the job began");
}

static int take_rank(struct weir_dump_request *request, const char *text)
{
    char *end;
    request->filter.rank = strtoll(text, &end, 10);
    request->is_filtered = true;
    return end > text && !*end && request->filter.rank >= 0 ? GO_ON
                                                            : misused("a rank is a number from 0");
}

/* Returns GO_ON or the exit status. */
static int take_option(struct weir_dump_request *request, int option)
{
    switch (option) {
    case 'h':
        return weir_command_help(&weir_dump_command);
    case 'v':
        puts("weir " WEIR_VERSION);
        return weir_command_flush();
    case 'f':
        return take_format(request, optarg);
    case 'm':
        return take_modules(request, optarg);
    case 's':
        return take_time(request, optarg, &request->filter.start);
    case 'e':
        return take_time(request, optarg, &request->filter.end);
    case 'r':
        return take_rank(request, optarg);
    default:
        request->chosen |= option;
        return option & CHOICE ? GO_ON : misused(NULL);
    }
}

static int serve(struct weir_dump_request *request, int argc, char **argv)
{
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        int status = take_option(request, option);
        if (status != GO_ON)
            return status;
    }
    if (argc - optind != 1)
        return misused("name one log");
    int chosen = request->chosen;
    if (request->format != WEIR_DUMP_TEXT && chosen & WEIR_DUMP_SUMS)
        return misused("--total, --file, --perf and --all are only for --format text");
    if (request->format != WEIR_DUMP_TEXT && chosen & WEIR_DUMP_DXT && chosen & WEIR_DUMP_BASE)
        return misused("a table holds either records or the events of --dxt");
    if (request->is_filtered && !(chosen & WEIR_DUMP_DXT))
        return misused("--from, --to and --rank go with --dxt");
    if (request->filter.start > request->filter.end)
        return misused("--from is later than --to");
    if (!(chosen & (WEIR_DUMP_COUNTERS | WEIR_DUMP_DXT)))
        request->chosen |= WEIR_DUMP_BASE;
    return weir_dump_log(argv[optind], request);
}

static int dump_main(int argc, char **argv)
{
    struct weir_dump_request request = {.filter = WEIR_WHOLE_TRACE};
    int status = serve(&request, argc, argv);
    free(request.modules.items);
    return status;
}

const struct weir_command weir_dump_command = {
    .name = "dump",
    .arguments = "[OPTION...] LOG",
    .summary = "Print every counter of a log: as darshan-parser does, or as CSV or JSON.",
    .options =
        "  --base             a line for each counter of each record (the default)\n"
        "  --detail           --base, and each process's share of shared records\n"
        "  --total            each layer's counters over all its files\n"
        "  --file             how many files were read, written and shared\n"
        "  --perf             each layer's time and bandwidth, by its slowest rank\n"
        "  --show-incomplete  do not warn on stderr of modules that dropped records\n"
        "  --all              all of the above but --detail\n"
        "  --dxt              each traced call; reads and writes as darshan-dxt-parser does\n"
        "  --from S, --to S   with --dxt, only calls under way between these seconds\n"
        "  --rank N           with --dxt, only this rank\n"
        "  --format FORMAT    text (the default); csv or json for a line for each record\n"
        "  --module NAME,...  only these modules, such as POSIX,MPI-IO\n"
        "  --version          name this release\n",
    .main = dump_main,
};

/* weir dump: its options. */
#include "cli/dump.h"

#include "cli/command.h"

#include <stdlib.h>

enum { GO_ON = -1 };

/* The parts that an option chooses, or 0. */
static int parts_chosen_by(int option)
{
    static const struct {
        int option, parts;
    } choices[] = {
        {WEIR_OPTION_BASE, WEIR_DUMP_BASE},
        {WEIR_OPTION_DETAIL, WEIR_DUMP_BASE | WEIR_DUMP_DETAIL},
        {WEIR_OPTION_DXT, WEIR_DUMP_DXT},
        {WEIR_OPTION_TOTAL, WEIR_DUMP_TOTAL},
        {WEIR_OPTION_FILE, WEIR_DUMP_FILE},
        {WEIR_OPTION_PERF, WEIR_DUMP_PERF},
        {WEIR_OPTION_SHOW_INCOMPLETE, WEIR_DUMP_INCOMPLETE},
        {WEIR_OPTION_ALL, WEIR_DUMP_BASE | WEIR_DUMP_SUMS | WEIR_DUMP_INCOMPLETE},
    };
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i].option == option)
            return choices[i].parts;
    return 0;
}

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
    case WEIR_OPTION_HELP:
        return weir_command_help(&weir_dump_command);
    case WEIR_OPTION_VERSION:
        puts("weir " WEIR_VERSION);
        return weir_command_flush();
    case WEIR_OPTION_FORMAT:
        return take_format(request, optarg);
    case WEIR_OPTION_MODULE:
        return take_modules(request, optarg);
    case WEIR_OPTION_FROM:
        return take_time(request, optarg, &request->filter.start);
    case WEIR_OPTION_TO:
        return take_time(request, optarg, &request->filter.end);
    case WEIR_OPTION_RANK:
        return take_rank(request, optarg);
    default:
        request->chosen |= parts_chosen_by(option);
        return parts_chosen_by(option) ? GO_ON : misused(NULL);
    }
}

static int serve(struct weir_dump_request *request, int argc, char **argv)
{
    for (int option; (option = weir_command_option(&weir_dump_command, argc, argv)) != -1;) {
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

const struct weir_command weir_dump_command = {WEIR_DUMP_FIELDS, .main = dump_main};

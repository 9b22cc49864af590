/* weir top: a live view of this node's jobs. */
#include "cli/top.h"

#include "cli/command.h"
#include "collect/sure.h"
#include "json/live.h"

#include <dirent.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PRINTED_WIDTH = 120, PRINTED_FILES = 10, LEAST_INTERVAL = 100, MOST_INTERVAL = 3600000 };

static int print_once(struct weir_live *live, int milliseconds, bool is_json)
{
    weir_live_refresh(live);
    /* A rate takes two snapshots. */
    if (live->jobs.count) {
        poll(NULL, 0, milliseconds);
        weir_live_refresh(live);
    }
    if (is_json) {
        struct weir_error error;
        if (!weir_json_put("", weir_json_live(live), JSON_INDENT(2), stdout, &error))
            return weir_command_failed(&error);
        putchar('\n');
        return weir_command_flush();
    }
    struct winsize size;
    bool has_size = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col;
    struct weir_top_page page =
        weir_top_page(live, has_size ? size.ws_col : PRINTED_WIDTH, PRINTED_FILES);
    weir_each (line, &page)
        puts(line->text);
    weir_top_page_free(&page);
    return weir_command_flush();
}

/* In milliseconds, or 0 if the text is no interval. */
static int interval_of(const char *text)
{
    char *end;
    double milliseconds = strtod(text, &end) * 1000;
    return !*end && milliseconds >= LEAST_INTERVAL && milliseconds <= MOST_INTERVAL
               ? (int)milliseconds
               : 0;
}

static bool check_place(const char *place, struct weir_error *error)
{
    DIR *listing = *place ? opendir(place) : NULL;
    if (listing)
        closedir(listing);
    return listing || !*place || weir_fail_errno(error, "%s", place);
}

static int top_main(int argc, char **argv)
{
    const char *variable = getenv("WEIR_SPOOL");
    struct weir_live live = {.place = variable ? variable : ""};
    bool is_json = false, is_once = !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
    int milliseconds = 1000;
    for (int option; (option = weir_command_option(&weir_top_command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_HELP)
            return weir_command_help(&weir_top_command);
        if (option == '?')
            return weir_command_misused(&weir_top_command, NULL);
        if (option == WEIR_OPTION_INTERVAL && !(milliseconds = interval_of(optarg)))
            return weir_command_misused(&weir_top_command,
                                        "--interval takes seconds, from 0.1 to 3600");
        live.place = option == WEIR_OPTION_SPOOL ? optarg : live.place;
        is_json |= option == WEIR_OPTION_JSON;
        is_once |= option == WEIR_OPTION_JSON || option == WEIR_OPTION_ONCE;
    }
    if (optind < argc)
        return weir_command_misused(&weir_top_command, "takes no arguments but options");
    struct weir_error error;
    if (!check_place(live.place, &error))
        return weir_command_failed(&error);
    int status = 0;
    if (is_once)
        status = print_once(&live, milliseconds, is_json);
    else if (!weir_top_watch(&live, milliseconds, &error))
        status = weir_command_failed(&error);
    weir_live_free(&live);
    return status;
}

const struct weir_command weir_top_command = {WEIR_TOP_FIELDS, .main = top_main};

/* What `weir jobs` and `weir query` share: options, progress, and the way to an exit status. */
#include "cli/many_logs.h"

#include "archive/crew.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { USUAL_MOST_THREADS = 16, REDRAWS_IN_SECOND = 10 };

int weir_many_choose(const char *word, const char *(*list)(size_t index))
{
    for (int i = 0; list((size_t)i); i++)
        if (strcasecmp(word, list((size_t)i)) == 0)
            return i;
    return -1;
}

static const char *format_name(size_t index)
{
    static const char *const names[] = {"text", "csv", "json", NULL};
    return names[index];
}

int weir_many_option(const struct weir_command *command, int option, struct weir_many *many)
{
    int format;
    switch (option) {
    case WEIR_OPTION_FORMAT:
        if ((format = weir_many_choose(optarg, format_name)) < 0)
            return weir_command_misused(command, "the format is text, csv or json");
        many->result.format = (enum weir_result_format)format;
        return WEIR_MANY_GO_ON;
    case WEIR_OPTION_JSON:
    case WEIR_OPTION_CSV:
        many->result.format = option == WEIR_OPTION_JSON ? WEIR_RESULT_JSON : WEIR_RESULT_CSV;
        return WEIR_MANY_GO_ON;
    case WEIR_OPTION_ALL:
    case WEIR_OPTION_LIMIT:
        if (!(many->result.limit =
                  option == WEIR_OPTION_ALL ? SIZE_MAX : weir_command_count(optarg)))
            return weir_command_misused(command, "--limit takes a number of rows, from 1");
        return WEIR_MANY_GO_ON;
    case WEIR_OPTION_DATABASE:
        many->database = optarg;
        return WEIR_MANY_GO_ON;
    case WEIR_OPTION_THREADS:
        many->threads = weir_command_count(optarg);
        if (!many->threads || many->threads > WEIR_MOST_THREADS)
            return weir_command_misused(command, "--threads takes a number from 1 to 256");
        return WEIR_MANY_GO_ON;
    default:
        return option == WEIR_OPTION_HELP ? weir_command_help(command)
                                          : weir_command_misused(command, NULL);
    }
}

static size_t usual_threads(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : INT32_MAX;
    return count < USUAL_MOST_THREADS ? (size_t)count : USUAL_MOST_THREADS;
}

static bool is_progress_shown;

static void show_progress(const struct weir_progress *progress)
{
    static int64_t last_tick;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t tick = now.tv_sec * REDRAWS_IN_SECOND + now.tv_nsec / (1000000000 / REDRAWS_IN_SECOND);
    if (tick == last_tick && progress->done != progress->found)
        return;
    last_tick = tick;
    is_progress_shown = true;
    if (progress->done)
        fprintf(stderr, "\rRead %s of %s files\033[K", weir_format_count(progress->done).text,
                weir_format_count(progress->found).text);
    else
        fprintf(stderr, "\rFiles found: %s\033[K", weir_format_count(progress->found).text);
}

static void clear_progress(void)
{
    if (is_progress_shown)
        fputs("\r\033[K", stderr);
    is_progress_shown = false;
}

static void complain(const struct weir_error *problem)
{
    clear_progress();
    weir_command_failed(problem);
}

static bool load(const struct weir_many *many, struct weir_store *store, char *const *paths,
                 struct weir_progress *progress, struct weir_error *error)
{
    struct weir_search search = {paths, many->threads ? many->threads : usual_threads(),
                                 !many->is_sorted, isatty(STDERR_FILENO) ? show_progress : NULL,
                                 complain};
    bool is_loaded = weir_store_load(store, &search, progress, error);
    clear_progress();
    if (is_loaded && progress->others)
        fprintf(stderr, "weir: passed over %s %s\n", weir_format_count(progress->others).text,
                progress->others == 1 ? "file that is not a log" : "files that are not logs");
    if (is_loaded && !progress->logs && !progress->problems)
        fputs("weir: found no logs\n", stderr);
    return is_loaded;
}

static bool print(const struct weir_many *many, struct weir_store *store, struct weir_error *error)
{
    if (many->result.format != WEIR_RESULT_TEXT)
        return weir_result_as_data(&many->result, error);
    return many->show ? many->show(&many->result, store, error)
                      : weir_result_as_text(&many->result, error);
}

int weir_many_answer(struct weir_many *many, struct weir_store *store, char *const *paths,
                     struct weir_error *error)
{
    struct weir_result *result = &many->result;
    struct weir_progress progress = {0};
    if (!result->limit)
        result->limit = SIZE_MAX;
    bool is_answered = result->statement &&
                       (!*paths || load(many, store, paths, &progress, error)) &&
                       print(many, store, error);
    int status = is_answered ? weir_command_flush() : weir_command_failed(error);
    weir_store_close(store);
    return progress.problems ? WEIR_EXIT_ERROR : status;
}

/* weir diff: what changed between two runs. */
#include "analysis/diff/threshold.h"
#include "cli/command.h"
#include "cli/diff_text.h"
#include "json/json.h"

enum { EXIT_OVER_THRESHOLD = 3 };

struct request {
    bool is_json, is_whole;
    bool is_limited[WEIR_TOTALS + 1];
    struct weir_threshold thresholds[WEIR_TOTALS + 1]; /* by figure */
    char **paths;
};

struct excesses {
    const char *each[WEIR_TOTALS + 2];
    size_t count;
};

static bool check(const struct request *request, struct weir_comparison *comparison,
                  struct excesses *excesses, struct weir_error *error)
{
    bool has_threshold = false;
    for (size_t i = 0; i <= WEIR_TOTALS; i++) {
        const char **excess = &excesses->each[excesses->count];
        if (request->is_limited[i] &&
            !weir_threshold_check(&request->thresholds[i], comparison, excess, error))
            return false;
        has_threshold |= request->is_limited[i];
        excesses->count += *excess != NULL;
    }
    if (has_threshold && (excesses->each[excesses->count] = weir_comparison_failure(comparison)))
        excesses->count++;
    return true;
}

static bool print(const struct request *request, const struct weir_comparison *comparison,
                  const struct excesses *excesses, struct weir_error *error)
{
    if (!request->is_json) {
        weir_comparison_as_text(comparison, request->paths, request->is_whole, stdout);
        return true;
    }
    json_t *exceeded = json_array();
    for (size_t i = 0; i < excesses->count; i++)
        exceeded = weir_json_appended(exceeded, json_string(excesses->each[i]));
    json_t *object =
        weir_json_with(weir_json_comparison(comparison, request->paths), "exceeded", exceeded);
    return weir_json_put("", object, JSON_INDENT(2), stdout, error) && putchar('\n');
}

static int compare(const struct request *request)
{
    struct weir_error error;
    struct weir_comparison comparison = {0};
    struct excesses excesses = {0};
    struct weir_log *logs[WEIR_SIDES] = {0};
    bool is_done = (logs[WEIR_BEFORE] = weir_log_open(request->paths[WEIR_BEFORE], &error)) &&
                   (logs[WEIR_AFTER] = weir_log_open(request->paths[WEIR_AFTER], &error)) &&
                   weir_comparison_make(&comparison, logs, &error) &&
                   check(request, &comparison, &excesses, &error) &&
                   print(request, &comparison, &excesses, &error);
    int status = is_done ? weir_command_flush() : weir_command_failed(&error);
    for (size_t i = 0; is_done && i < excesses.count; i++)
        fprintf(stderr, "weir diff: %s\n", excesses.each[i]);
    weir_comparison_free(&comparison);
    weir_log_close(logs[WEIR_BEFORE]);
    weir_log_close(logs[WEIR_AFTER]);
    return is_done && excesses.count ? EXIT_OVER_THRESHOLD : status;
}

static int diff_main(int argc, char **argv)
{
    const struct weir_command *command = &weir_diff_command;
    struct request request = {0};
    for (int option; (option = weir_command_option(command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_HELP)
            return weir_command_help(command);
        if (option == '?')
            return weir_command_misused(command, NULL);
        request.is_json |= option == WEIR_OPTION_JSON;
        request.is_whole |= option == WEIR_OPTION_ALL;
        if (option != WEIR_OPTION_THRESHOLD)
            continue;
        struct weir_threshold threshold;
        struct weir_error error;
        if (!weir_threshold_read(optarg, &threshold, &error))
            return weir_command_misused(command, error.message);
        request.thresholds[threshold.total] = threshold;
        request.is_limited[threshold.total] = true;
    }
    if (argc - optind != WEIR_SIDES)
        return weir_command_misused(command, "expected two logs");
    request.paths = argv + optind;
    return compare(&request);
}

const struct weir_command weir_diff_command = {WEIR_DIFF_FIELDS, .main = diff_main};

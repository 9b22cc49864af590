/* weir summary: one screen on where a job's time went. */
#include "cli/summary.h"

#include "cli/command.h"
#include "cli/summary_views.h"
#include "json/json.h"

#include <string.h>

static bool show(const char *log_path, bool is_json, FILE *out, struct weir_error *error)
{
    struct weir_log *log = weir_log_open(log_path, error);
    struct weir_summary *summary = log ? weir_summary_new(log, error) : NULL;
    bool is_shown = summary;
    if (summary && !is_json)
        weir_summary_as_text(summary, log_path, out);
    else if (summary && (is_shown = weir_json_put("", weir_json_summary(summary, log_path),
                                                  JSON_INDENT(2), out, error)))
        fputc('\n', out);
    weir_summary_free(summary);
    weir_log_close(log);
    return is_shown;
}

bool weir_summary_print(const char *log_path, FILE *out, struct weir_error *error)
{
    return show(log_path, false, out, error);
}

bool weir_summary_find_note(const char *log_path, const char *kind, struct weir_error *note)
{
    struct weir_log *log = weir_log_open(log_path, note);
    struct weir_summary *summary = log ? weir_summary_new(log, note) : NULL;
    bool is_found = false;
    for (size_t i = 0; summary && !is_found && i < summary->note_count; i++)
        if ((is_found = strcmp(summary->notes[i].kind, kind) == 0))
            weir_fail(note, "%s", summary->notes[i].text);
    weir_summary_free(summary);
    weir_log_close(log);
    return is_found;
}

static int summary_main(int argc, char **argv)
{
    bool is_json = false;
    for (int option; (option = weir_command_option(&weir_summary_command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_HELP)
            return weir_command_help(&weir_summary_command);
        if (option != WEIR_OPTION_JSON)
            return weir_command_misused(&weir_summary_command, NULL);
        is_json = true;
    }
    if (optind == argc)
        return weir_command_misused(&weir_summary_command, "expected a log");
    int status = 0;
    for (int i = optind; i < argc; i++) {
        struct weir_error error;
        if (i > optind && !is_json)
            putchar('\n');
        if (!show(argv[i], is_json, stdout, &error))
            status = weir_command_failed(&error);
    }
    return weir_command_flush() | status;
}

const struct weir_command weir_summary_command = {WEIR_SUMMARY_FIELDS, .main = summary_main};

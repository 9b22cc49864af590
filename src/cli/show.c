/* weir show: a log's detail on one topic. */
#include "cli/command.h"
#include "cli/show_views.h"

enum { TEXT_ROWS = 20 };

static int show(const struct weir_topic *topic, const char *path, weir_table_view *view,
                size_t limit)
{
    struct weir_error error;
    struct weir_log *log = weir_log_open(path, &error);
    struct weir_table *table = log ? weir_table_new(log, topic, &error) : NULL;
    size_t rows = table ? weir_table_row_count(table) : 0;
    bool is_shown = table && view(table, rows < limit ? rows : limit, stdout, &error);
    int status = is_shown ? weir_command_flush() : weir_command_failed(&error);
    weir_table_free(table);
    weir_log_close(log);
    return status;
}

static int show_main(int argc, char **argv)
{
    const struct weir_command *command = &weir_show_command;
    bool is_json = false;
    size_t limit = 0;
    for (int option; (option = weir_command_option(command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_HELP)
            return weir_command_help(command);
        if (option == '?')
            return weir_command_misused(command, NULL);
        if (option == WEIR_OPTION_JSON)
            is_json = true;
        else if (!(limit = option == WEIR_OPTION_ALL ? SIZE_MAX : weir_command_count(optarg)))
            return weir_command_misused(command, "--limit takes a number of rows, from 1");
    }
    if (argc - optind != 2)
        return weir_command_misused(command, "expected a topic and a log");
    const struct weir_topic *topic = weir_topic_find(argv[optind]);
    if (!topic) {
        fputs("weir show: unknown topic; the topics are", stderr);
        for (size_t i = 0; (topic = weir_topic_at(i)); i++)
            fprintf(stderr, "%s %s", i ? "," : "", weir_topic_name(topic));
        fputc('\n', stderr);
        return weir_command_misused(command, NULL);
    }
    if (!limit)
        limit = is_json ? SIZE_MAX : TEXT_ROWS;
    return show(topic, argv[optind + 1], is_json ? weir_table_as_json : weir_table_as_text, limit);
}

const struct weir_command weir_show_command = {WEIR_SHOW_FIELDS, .main = show_main};

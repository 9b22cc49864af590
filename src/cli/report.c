/* weir report: a log as one HTML page. */
#include "report/report.h"

#include "cli/command.h"
#include "log/destination.h"
#include "weir/format.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct job {
    const struct weir_log *log;
    const char *name;
};

static bool fill(void *context, int fd, struct weir_error *error)
{
    const struct job *job = context;
    FILE *out = fdopen(dup(fd), "w");
    if (!out)
        return weir_fail_errno(error, "cannot write the report");
    bool is_made = weir_report_write(job->log, job->name, out, error), is_written = !ferror(out);
    is_written &= fclose(out) == 0;
    return is_made && (is_written || weir_fail_errno(error, "cannot write the report"));
}

/* An earlier report is replaced, but never a log: this one, or one that a slip of -o names. */
static bool choose_path(const char *wanted, const char *log_name, char path[PATH_MAX],
                        struct weir_error *error)
{
    char named[PATH_MAX];
    struct stat info;
    if (stat(wanted, &info) == 0 && S_ISDIR(info.st_mode)) {
        const char *ending = strstr(log_name, ".darshan");
        int stem =
            (int)(ending && ending > log_name ? (size_t)(ending - log_name) : strlen(log_name));
        bool is_here = strcmp(wanted, ".") == 0;
        snprintf(named, sizeof named, "%s%s%.*s.html", is_here ? "" : wanted, is_here ? "" : "/",
                 stem, log_name);
        wanted = named;
    }
    if (!weir_destination_choose(wanted, "", true, path, error))
        return false;
    struct weir_log *log = weir_log_open(path, error);
    bool is_log = log;
    weir_log_close(log);
    return !is_log || weir_fail(error, "%s: is a log, which a report may not replace", wanted);
}

static int report(const char *log_path, const char *wanted)
{
    struct weir_error error;
    char path[PATH_MAX], draft[PATH_MAX];
    struct weir_log *log = weir_log_open(log_path, &error);
    struct job job = {log, basename(log_path)};
    bool is_written = log && choose_path(wanted ? wanted : ".", job.name, path, &error);
    if (is_written) {
        weir_draft_name(path, draft);
        is_written = weir_destination_publish(path, draft, true, fill, &job, &error);
    }
    weir_log_close(log);
    if (!is_written)
        return weir_command_failed(&error);
    if (!wanted) {
        char shown[WEIR_ESCAPE_GROWTH * NAME_MAX + 1];
        weir_escape(basename(path), WEIR_ESCAPE_LINE, shown, sizeof shown);
        puts(shown);
    }
    return weir_command_flush();
}

static int report_main(int argc, char **argv)
{
    const struct weir_command *command = &weir_report_command;
    const char *wanted = NULL;
    for (int option; (option = weir_command_option(command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_HELP)
            return weir_command_help(command);
        if (option == '?')
            return weir_command_misused(command, NULL);
        wanted = optarg;
    }
    if (wanted && (!*wanted || strcmp(wanted, "-") == 0))
        return weir_command_misused(command, "-o takes a file or a folder");
    if (argc - optind != 1)
        return weir_command_misused(command, "expected one log");
    return report(argv[optind], wanted);
}

const struct weir_command weir_report_command = {WEIR_REPORT_FIELDS, .main = report_main};

/* weir jobs: many logs, ranked by what they lost. */
#include "base/terminal.h"
#include "cli/many_logs.h"

#include <math.h>
#include <stdio.h>

enum { TEXT_ROWS = 20 };

static struct weir_quantity count(double value)
{
    return weir_format_count(value < 0x1p63 ? (int64_t)value : WEIR_UNKNOWN);
}

static struct weir_quantity hours(double value)
{
    struct weir_quantity worded = {"<0.001"};
    if (value == 0 || value >= 100)
        return count(round(value));
    if (value >= 0.001)
        snprintf(worded.text, sizeof worded.text, "%.*f", value < 1 ? 3 : 1 + (value < 10), value);
    return worded;
}

static const struct weir_look looks[] = {
    {"lost_rank_hours", "Rank-h lost", hours},
    {"lost_share", "Share", weir_format_share},
    {"io_share", "I/O", weir_format_share},
    {"mpi_share", "MPI", weir_format_share},
    {"finding", "Finding", NULL},
    {"rank_hours", "Rank-h used", hours},
    {"ranks", "Ranks", count},
    {"logs", "Logs", count},
    {"user", "User", NULL},
    {"job_id", "Job", NULL},
    {"program", "Program", NULL},
    {"log", "Log", NULL},
    {0},
};

static bool show(const struct weir_result *result, struct weir_store *store,
                 struct weir_error *error)
{
    sqlite3_stmt *total = weir_store_total(store, error);
    if (!total || weir_sql_step(total, error) != WEIR_STEP_ROW)
        return false;
    int64_t logs = sqlite3_column_int64(total, WEIR_TOTAL_LOGS);
    if (!logs)
        return true;
    double used = sqlite3_column_double(total, WEIR_TOTAL_USED),
           lost = sqlite3_column_double(total, WEIR_TOTAL_LOST);
    printf("%s %s of %s rank-hours. ", weir_format_count(logs).text, logs == 1 ? "log" : "logs",
           hours(used).text);
    if (lost > 0) {
        printf("Lost: %s (%s), the most to ", hours(lost).text,
               weir_format_share(lost / used).text);
        weir_put_within(weir_sql_text(total, WEIR_TOTAL_FINDING), WEIR_TEXT_ROOM, stdout);
    }
    puts(lost > 0 ? ".\n" : "No findings.\n");
    return weir_result_as_text(result, error);
}

static int jobs_main(int argc, char **argv)
{
    const struct weir_command *command = &weir_jobs_command;
    struct weir_many many = {.result.looks = looks, .is_sorted = true, .show = show};
    int group = -1, order = 0, status;
    for (int option; (option = weir_command_option(command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_BY) {
            if ((group = weir_many_choose(optarg, weir_ranking_group)) < 0)
                return weir_command_misused(command, "--by takes user, program or job");
        } else if (option == WEIR_OPTION_SORT) {
            if ((order = weir_many_choose(optarg, weir_ranking_order)) < 0)
                return weir_command_misused(command, "--sort takes lost, share, io, mpi or used");
        } else if ((status = weir_many_option(command, option, &many)) != WEIR_MANY_GO_ON) {
            return status;
        }
    }
    if (optind == argc && !many.database)
        return weir_command_misused(command, "expected logs, folders or --database");
    if (!many.result.limit && many.result.format == WEIR_RESULT_TEXT)
        many.result.limit = TEXT_ROWS;
    struct weir_error error;
    struct weir_store *store = weir_store_open(many.database, optind < argc, &error);
    many.result.statement = store ? weir_store_rank(store, group, order, &error) : NULL;
    return weir_many_answer(&many, store, argv + optind, &error);
}

const struct weir_command weir_jobs_command = {WEIR_JOBS_FIELDS, .main = jobs_main};

/* The tables `jobs`, `mounts` and `metadata`. */
#include "analysis/study.h"
#include "archive/rows.h"
#include "weir/format.h"

#define SECONDS_IN_HOUR 3600.0

static const struct weir_sql_column job_columns[] = {
    WEIR_TEXT("log", "The log's path; in a kept database, absolute and with links resolved."),
    WEIR_TEXT("stamp", "Its inode, size and time of change, by which a later run knows it."),
    WEIR_TEXT("version", "The version of Darshan's format."),
    WEIR_INTEGER("job_id", "The scheduler's id of the job, or else a process id."),
    WEIR_INTEGER("uid", "The user's id. user_name(uid) looks it up on this machine."),
    WEIR_TEXT("command", "The command line."),
    WEIR_INTEGER("ranks", "How many ranks it had; 1 without MPI."),
    WEIR_INTEGER("start_time", "Seconds since 1970; see datetime(start_time, 'unixepoch')."),
    WEIR_REAL("wall_seconds", "How long it ran."),
    WEIR_REAL("rank_hours", "That time in hours, times the ranks."),
    WEIR_TEXT(
        "program",
        "The name of what the first rank ran, or a launcher started, or else of the command."),
    WEIR_INTEGER("mpi", "1 if it used MPI."),
    WEIR_INTEGER("processes", "How many processes it had, launchers aside."),
    WEIR_INTEGER("status", "The exit status."),
    WEIR_INTEGER("unfinished", "1 if the log was made without the job's end."),
    WEIR_INTEGER("files_touched", "How many files it used."),
    WEIR_REAL("io_seconds", "The mean time of a rank or process in I/O, metadata included."),
    WEIR_REAL("io_share", "The same, as a fraction of the wall time."),
    WEIR_REAL("slowest_io_seconds", "The longest time of any rank or process in I/O."),
    WEIR_REAL("mpi_seconds", "The mean time of a rank in MPI, other than on files."),
    WEIR_REAL("mpi_share", "The same, as a fraction of the wall time."),
    WEIR_TEXT("finding", "The kind of the finding with the most seconds at stake."),
    WEIR_REAL("lost_seconds", "Those seconds, or 0 if there is no finding."),
    WEIR_REAL("lost_share", "The same, as a fraction of the wall time."),
    WEIR_REAL("lost_rank_hours", "The same in hours, times the ranks."),
    WEIR_TEXT("verdict", "The summary's opening sentences."),
    {0},
};

/* A launcher's name would put all of its jobs in one group. */
static const char *program_of(struct weir_study *study)
{
    const struct weir_process *first = NULL;
    bool is_launched = study->processes.count && weir_process_is_launcher(study->processes.items);
    for (size_t i = 0; i < study->processes.count; i++) {
        const struct weir_process *process = &study->processes.items[i];
        bool is_program = study->summary.has_ranks
                              ? weir_process_is_rank(process)
                              : is_launched && !weir_process_is_launcher(process);
        if (is_program && (!first || process->rank < first->rank))
            first = process;
    }
    return weir_study_program(study, first ? first->command : study->summary.command);
}

static double rank_hours(const struct weir_log *log, double seconds)
{
    return weir_ratio(seconds * (double)weir_log_ranks(log), SECONDS_IN_HOUR);
}

static void put_summary(struct weir_rows_out *out, struct weir_summary *summary)
{
    double wall = summary->wall_seconds;
    weir_rows_text(out, program_of((struct weir_study *)summary));
    weir_rows_integer(out, summary->is_mpi);
    weir_rows_count(out, summary->processes);
    weir_rows_count(out, summary->status);
    weir_rows_integer(out, summary->is_unfinished);
    weir_rows_count(out, summary->files_touched);
    weir_rows_amount(out, summary->io.mean_seconds);
    weir_rows_amount(out, summary->io.mean_share);
    weir_rows_amount(out, summary->io.slowest_seconds);
    double mpi = summary->split.is_known ? summary->split.mean[WEIR_PART_MPI] : WEIR_UNKNOWN;
    weir_rows_amount(out, mpi);
    weir_rows_amount(out, weir_ratio(mpi, wall));
    /* Findings may claim the same seconds, so only the greatest is sure not to count twice. */
    const struct weir_finding *top = summary->finding_count ? summary->findings : NULL;
    double lost = top ? top->seconds : summary->split.is_known ? 0 : WEIR_UNKNOWN;
    weir_rows_text(out, top ? top->kind : NULL);
    weir_rows_amount(out, lost);
    weir_rows_amount(out, weir_ratio(lost, wall));
    weir_rows_amount(out, rank_hours(out->log, lost));
    weir_rows_text(out, summary->verdict);
}

static bool fill_job(struct weir_rows_out *out, struct weir_error *error)
{
    const struct weir_log *log = out->log;
    weir_rows_text(out, out->path);
    weir_rows_text(out, out->stamp);
    weir_rows_text(out, weir_log_version(log));
    weir_rows_count(out, weir_log_job_id(log));
    weir_rows_count(out, weir_log_uid(log));
    weir_rows_text(out, weir_log_command(log));
    weir_rows_count(out, weir_log_ranks(log));
    weir_rows_count(out, weir_log_start(log).tv_sec);
    weir_rows_amount(out, weir_log_run_time(log));
    weir_rows_amount(out, rank_hours(log, weir_log_run_time(log)));
    if (weir_rows_want(out, SIZE_MAX)) {
        if (!weir_rows_summary(out, error))
            return false;
        put_summary(out, out->summary);
    }
    return weir_rows_end(out, error);
}

typedef const char *list_reader(const struct weir_log *log, size_t index);

static bool put_pairs(struct weir_rows_out *out, list_reader *key, list_reader *value,
                      struct weir_error *error)
{
    for (size_t i = 0; key(out->log, i); i++) {
        weir_rows_text(out, key(out->log, i));
        weir_rows_text(out, value(out->log, i));
        if (!weir_rows_end(out, error))
            return false;
    }
    return true;
}

static bool fill_mounts(struct weir_rows_out *out, struct weir_error *error)
{
    return put_pairs(out, weir_log_mount_path, weir_log_mount_type, error);
}

static bool fill_metadata(struct weir_rows_out *out, struct weir_error *error)
{
    return put_pairs(out, weir_log_metadata_key, weir_log_metadata_value, error);
}

void weir_tables_of_job(struct weir_tables *catalog)
{
    static const struct weir_sql_column mounts[] = {
        WEIR_TEXT("mount", "Where it was mounted."),
        WEIR_TEXT("file_system", "Its type."),
        {0},
    };
    static const struct weir_sql_column metadata[] = {
        WEIR_TEXT("key", "Such as lib_ver."),
        WEIR_TEXT("value", "Its value."),
        {0},
    };
    weir_tables_add_table(catalog,
                          (struct weir_sql_table){"jobs", "A row for each log.", .fill = fill_job},
                          job_columns);
    weir_tables_add_table(
        catalog, (struct weir_sql_table){"mounts", "The job's file systems.", .fill = fill_mounts},
        mounts);
    weir_tables_add_table(
        catalog,
        (struct weir_sql_table){"metadata", "The log's keys and values.", .fill = fill_metadata},
        metadata);
}

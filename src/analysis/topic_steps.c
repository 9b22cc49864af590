/* The topic `steps`: each launch of the job, in order of starting, with its costliest files. */
#include "analysis/steps.h"
#include "analysis/topic.h"
#include "weir/format.h"

/* clang-format off */
enum { STEP, RANKS, FIRST_RANK, MISSING, WHICH, HOSTS, START, ELAPSED, IO, MPI, FILE_TIME, BYTES,
       NAME = BYTES + WEIR_DIRECTIONS };
/* clang-format on */

static const struct weir_column columns[] = {
    [STEP] = {"step", "Step", WEIR_COLUMN_NUMBER},
    [RANKS] = {"ranks", "Ranks", WEIR_COLUMN_COUNT},
    [FIRST_RANK] = {"first_rank", NULL, WEIR_COLUMN_NUMBER},
    [MISSING] = {"missing_ranks", NULL, WEIR_COLUMN_COUNT},
    [WHICH] = {"missing", "Missing", WEIR_COLUMN_TEXT},
    [HOSTS] = {"hosts", "Hosts", WEIR_COLUMN_COUNT},
    [START] = {"start_seconds", "Start", WEIR_COLUMN_SECONDS},
    [ELAPSED] = {"elapsed_seconds", "Elapsed", WEIR_COLUMN_SECONDS},
    [IO] = {"io_seconds", "In I/O", WEIR_COLUMN_SECONDS},
    [MPI] = {"mpi_seconds", "In MPI", WEIR_COLUMN_SECONDS},
    [FILE_TIME] = {"seconds", NULL, WEIR_COLUMN_SECONDS},
    [BYTES + WEIR_READ] = {"bytes_read", "Read", WEIR_COLUMN_BYTES},
    [BYTES + WEIR_WRITE] = {"bytes_written", "Written", WEIR_COLUMN_BYTES},
    [NAME] = {"name", "Command and files", WEIR_COLUMN_TEXT},
    {0},
};

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct weir_steps *steps = table->state;
    if (!weir_steps_read(table->log, steps, error))
        return false;
    table->row_count = steps->each.count;
    weir_steps_note_clocks(table->log, steps, &table->prose);
    return !table->row_count || weir_steps_read_files(table->log, steps, &table->prose, error);
}

static void fill_bytes(const int64_t bytes[WEIR_DIRECTIONS], struct weir_cell *cells)
{
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        cells[BYTES + way] = weir_integer_cell(bytes[way]);
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct weir_steps *steps = table->state;
    const struct weir_launch *launch = steps->in_order[index];
    const struct weir_summary_step *step = &launch->step;
    cells[STEP] = weir_integer_cell(step->number);
    cells[RANKS] = weir_integer_cell(step->ranks);
    cells[FIRST_RANK] = weir_integer_cell(step->first_rank);
    cells[MISSING] = weir_integer_cell(step->missing_ranks);
    cells[WHICH] = weir_text_cell(weir_launch_missing(launch, &table->scratch));
    cells[HOSTS] = weir_integer_cell(step->hosts);
    cells[START] = weir_real_cell(step->start);
    cells[ELAPSED] = weir_real_cell(step->seconds);
    cells[IO] = weir_real_cell(step->io_seconds);
    if (step->mpi_seconds > 0)
        cells[MPI] = weir_real_cell(step->mpi_seconds);
    cells[NAME] = weir_text_cell(step->command);
    fill_bytes(step->bytes, cells);
    for (const struct weir_summary_file *file = step->files; file < step->files + step->file_count;
         file++) {
        struct weir_cell *part = weir_table_add_part(table);
        part[FILE_TIME] = weir_real_cell(file->seconds);
        part[IO] = weir_real_cell(weir_ratio(file->seconds, (double)launch->ranks.count));
        part[NAME] = weir_text_cell(file->name);
        fill_bytes(file->bytes, part);
    }
}

static void release(void *state)
{
    weir_steps_free(state);
}

const struct weir_topic weir_topic_steps = {
    .name = "steps",
    .description = "Each launch of ranks: its hosts, time, bytes and costliest files.",
    .absence = "The log has no record of launches. Only logs of parallel jobs from Weir do.",
    .parts = "files",
    .columns = columns,
    .state_size = sizeof(struct weir_steps),
    .load = load,
    .fill = fill,
    .release = release,
};

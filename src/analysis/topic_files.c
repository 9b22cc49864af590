/* The topic `files`: each file, with the layers that it was used through. */
#include "analysis/objects.h"
#include "analysis/origin.h"
#include "analysis/stripes.h"
#include "analysis/tally.h"
#include "base/error.h"
#include "weir/format.h"

#include <stdlib.h>

/* clang-format off */
enum { SHARE, SECONDS, TASK_SECONDS, BYTES = TASK_SECONDS + WEIR_TASKS, CALLS = BYTES + WEIR_DIRECTIONS,
       OPENS = CALLS + WEIR_DIRECTIONS, RANKS, RANK, KIND, STRIPES, OBJECTS, NAME };
/* clang-format on */

static const struct weir_column columns[] = {
    [SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [SECONDS] = {"seconds", "Time", WEIR_COLUMN_SECONDS},
    [TASK_SECONDS + WEIR_TASK_READ] = {"read_seconds", NULL, WEIR_COLUMN_SECONDS},
    [TASK_SECONDS + WEIR_TASK_WRITE] = {"write_seconds", NULL, WEIR_COLUMN_SECONDS},
    [TASK_SECONDS + WEIR_TASK_METADATA] = {"metadata_seconds", "Metadata", WEIR_COLUMN_SECONDS},
    [BYTES + WEIR_READ] = {"bytes_read", "Read", WEIR_COLUMN_BYTES},
    [BYTES + WEIR_WRITE] = {"bytes_written", "Written", WEIR_COLUMN_BYTES},
    [CALLS + WEIR_READ] = {"reads", "Reads", WEIR_COLUMN_COUNT},
    [CALLS + WEIR_WRITE] = {"writes", "Writes", WEIR_COLUMN_COUNT},
    [OPENS] = {"opens", "Opens", WEIR_COLUMN_COUNT},
    [RANKS] = {"ranks", "Ranks", WEIR_COLUMN_COUNT},
    [RANK] = {"rank", NULL, WEIR_COLUMN_NUMBER},
    [KIND] = {"kind", "Kind", WEIR_COLUMN_TEXT},
    [STRIPES] = {"stripes", NULL, WEIR_COLUMN_JSON},
    [OBJECTS] = {"objects", NULL, WEIR_COLUMN_JSON},
    [NAME] = {"name", "File and layers", WEIR_COLUMN_TEXT},
    {0},
};

struct place {
    double seconds;
    size_t first; /* of its tallies */
    float volume;
    bool is_left_out;
};

struct files {
    struct weir_tallies tallies;
    struct weir_stripes *stripes;
    struct weir_objects objects;
    WEIR_VECTOR(struct place) order;
    double seconds; /* of the program's files */
};

static int by_cost(const void *first, const void *second)
{
    const struct place *a = first, *b = second;
    int order = a->is_left_out - b->is_left_out;
    if (!order)
        order = weir_descending(a->seconds, b->seconds);
    if (!order)
        order = weir_descending(a->volume, b->volume);
    return order ? order : (a->first > b->first) - (a->first < b->first);
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct files *files = table->state;
    const struct weir_tallies *tallies = &files->tallies;
    if (!weir_tallies_read(table->log, &files->tallies, error) ||
        !weir_objects_read(table->log, &files->tallies.marks, &files->objects, error) ||
        !(files->stripes = weir_stripes_new(table->log, error)))
        return false;
    for (size_t first = 0, count; first < tallies->each.count; first += count) {
        struct weir_file file;
        count = weir_tallies_file(tallies, first, &file);
        struct place *place = weir_vector_add(&files->order, 1);
        if (!place)
            return weir_fail_memory(error);
        *place =
            (struct place){file.seconds, first, (float)file.volume,
                           (weir_marks_get(&tallies->marks, file.id) & WEIR_MARK_LEFT_OUT) != 0};
        if (!place->is_left_out)
            weir_add_seconds(&files->seconds, file.seconds);
    }
    if ((table->row_count = files->order.count))
        qsort(files->order.items, files->order.count, sizeof(struct place), by_cost);
    if (tallies->unknown_records)
        weir_prose_note(
            &table->prose, "unknown-values", "The totals leave out unknown values in %s.",
            weir_prose_count(&table->prose, tallies->unknown_records, "record", "records"));
    weir_origin_note_release(table->log, &table->prose);
    return true;
}

static void fill_layer(const struct weir_tally *tally, int64_t job_ranks, struct weir_cell *cells)
{
    double seconds = WEIR_UNKNOWN;
    for (int task = 0; task < WEIR_TASKS; task++)
        weir_add_seconds(&seconds, tally->seconds[task]);
    cells[NAME] = weir_text_cell(weir_layer_name(tally->layer));
    cells[SECONDS] = weir_real_cell(seconds);
    cells[TASK_SECONDS + WEIR_TASK_METADATA] = weir_real_cell(tally->seconds[WEIR_TASK_METADATA]);
    bool is_all = tally->is_shared || tally->ranks > job_ranks;
    cells[RANKS] = weir_integer_cell(is_all ? job_ranks : tally->ranks);
    if (tally->rank >= 0)
        cells[RANK] = weir_integer_cell(tally->rank);
    if (tally->layer == WEIR_LAYER_META)
        return;
    cells[OPENS] = weir_integer_cell(tally->opens);
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        cells[TASK_SECONDS + way] = weir_real_cell(tally->seconds[way]);
        cells[BYTES + way] = weir_integer_cell(tally->bytes[way]);
        cells[CALLS + way] = weir_integer_cell(tally->calls[way]);
    }
}

static const char *kind(unsigned marks)
{
    if (marks & WEIR_MARK_LEFT_OUT)
        return marks & WEIR_MARK_SUPPORT ? "support" : "stream";
    return marks & (WEIR_MARK_SYSTEM | WEIR_MARK_OVERFLOW) ? "folded" : NULL;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct files *files = table->state;
    const struct place *place = &files->order.items[index];
    struct weir_file file;
    size_t count = weir_tallies_file(&files->tallies, place->first, &file);
    if (!place->is_left_out && files->seconds > 0)
        cells[SHARE] = weir_real_cell(weir_ratio(file.seconds, files->seconds));
    cells[SECONDS] = weir_real_cell(file.seconds);
    for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
        cells[BYTES + way] = weir_integer_cell(weir_file_bytes(&file, way));
    cells[KIND] = weir_text_cell(kind(weir_marks_get(&files->tallies.marks, file.id)));
    cells[OBJECTS] = weir_objects_describe(&files->objects, file.id, table);
    cells[STRIPES] = weir_stripes_describe(files->stripes, file.id, table);
    cells[NAME] = weir_text_cell(weir_file_name(table->log, file.id, &table->scratch));
    for (size_t i = 0; i < count; i++)
        fill_layer(&files->tallies.each.items[place->first + i], weir_log_ranks(table->log),
                   weir_table_add_part(table));
}

static void release(void *state)
{
    struct files *files = state;
    weir_tallies_free(&files->tallies);
    weir_stripes_free(files->stripes);
    free(files->objects.each.items);
    free(files->order.items);
}

const struct weir_topic weir_topic_files = {
    .name = "files",
    .description = "Each file, its layers, its datasets and variables, and its Lustre stripes.",
    .absence = "The log has no record of any file.",
    .parts = "layers",
    .columns = columns,
    .state_size = sizeof(struct files),
    .load = load,
    .fill = fill,
    .release = release,
};

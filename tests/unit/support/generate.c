/* Writes a random log: every module, any bits in its numbers, and any bytes in its text. */
#include "transcript.h"

#include "log/writer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 6000, MOST_MOUNTS = 80, TABLES = 2 * WEIR_MODULES };

struct generator {
    uint64_t random;
    struct weir_writer *writer;
    int64_t ranks, bin_count;
    bool is_tame; /* its text needs neither escaping nor cutting */
    struct {
        FILE *out;
        char *text;
        size_t size;
    } tables[TABLES];
};

static int64_t any_number(uint64_t *random)
{
    static const int64_t edges[] = {0, -1, 1, 63, 64, -64, -65, INT64_MAX, INT64_MIN};
    if (random_below(random, 4))
        return edges[random_below(random, COUNT(edges))];
    uint64_t word = random_word(random);
    return (int64_t)(word >> random_below(random, 64));
}

static char *text_of_length(const struct generator *generator, uint64_t *random, size_t length)
{
    char *text = calloc(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(generator->is_tame ? 'a' + random_below(random, 26)
                                            : 1 + random_below(random, 255));
    return text;
}

static char *any_text(const struct generator *generator, uint64_t *random)
{
    bool is_long = !generator->is_tame && random_below(random, 16) == 0;
    return text_of_length(generator, random, random_below(random, is_long ? LONGEST_TEXT : 24));
}

static void add_heatmap(struct generator *generator, struct weir_record *record, const char *name,
                        FILE *out)
{
    int64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS];
    struct weir_heatmap heatmap = {
        record->id, record->rank, 0.4, generator->bin_count, {bins[0], bins[1]}};
    record->values[HEATMAP_F_BIN_WIDTH_SECONDS].real = heatmap.bin_width;
    transcribe_row(out, record, WEIR_UNKNOWN, name);
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        for (int i = 0; i < heatmap.bin_count; i++)
            bins[way][i] = any_number(&generator->random);
        transcribe_bins(out, bins[way], (size_t)heatmap.bin_count);
    }
    weir_writer_add_heatmap(generator->writer, &heatmap);
}

static void add_record(struct generator *generator, size_t table, struct weir_record *record,
                       const char *name)
{
    FILE *out = generator->tables[table].out;
    if (table % 2) {
        int64_t process = any_number(&generator->random);
        transcribe_row(out, record, process, name);
        weir_writer_add_detail(generator->writer, process, record);
    } else if (record->module->id == WEIR_HEATMAP) {
        add_heatmap(generator, record, name, out);
    } else {
        transcribe_row(out, record, WEIR_UNKNOWN, name);
        weir_writer_add_record(generator->writer, record);
    }
}

static bool is_writable(const struct weir_module *module)
{
    return module->slot < 0 || module->id <= WEIR_MPIIO || module->id == WEIR_STDIO ||
           module->id == WEIR_HEATMAP;
}

static void add_row(struct generator *generator, size_t id_count)
{
    uint64_t *random = &generator->random;
    size_t table;
    do
        table = random_below(random, TABLES);
    while (!is_writable(&weir_modules[table / 2]));
    union weir_value values[WEIR_MOST_COUNTERS];
    char *texts[WEIR_MOST_COUNTERS] = {0};
    /* An id and its name follow from one small number, so they recur together. */
    uint64_t identity = random_below(random, id_count);
    struct weir_record record = {&weir_modules[table / 2], random_word(&identity), 0, values};
    char *name = any_text(generator, &identity);
    record.rank = (int64_t)random_below(random, (size_t)generator->ranks + 1) - 1;
    for (int i = 0; i < record.module->counter_count; i++)
        if (record.module->counters[i].type == WEIR_TYPE_TEXT)
            values[i].text = texts[i] = any_text(generator, random);
        else
            values[i].integer = any_number(random);

    if (random_below(random, 2))
        weir_writer_add_name(generator->writer, record.id, name);
    add_record(generator, table, &record, name);
    weir_writer_add_name(generator->writer, record.id, name);
    for (size_t i = 0; i < COUNT(texts); i++)
        free(texts[i]);
    free(name);
}

static struct timespec any_time(uint64_t *random)
{
    time_t seconds = (time_t)random_below(random, 1ULL << 40);
    return (struct timespec){seconds, (long)random_below(random, 1000000000)};
}

static void finish(struct generator *generator, int fd, FILE *out)
{
    uint64_t *random = &generator->random;
    struct weir_mount mounts[MOST_MOUNTS];
    struct weir_job job = {.ranks = generator->ranks, .mounts = mounts};
    char *command = any_text(generator, random), *value = any_text(generator, random);
    char metadata[LONGEST_TEXT + 32];
    snprintf(metadata, sizeof metadata, "first=%.*s\nlast=a=b\n", (int)strcspn(value, "\n"), value);
    job.command = command;
    job.metadata = metadata;
    job.uid = any_number(random);
    job.job_id = any_number(random);
    job.start = any_time(random);
    job.end = any_time(random);
    job.mount_count = random_below(random, random_below(random, 4) ? 4 : MOST_MOUNTS);
    transcribe_job(out, command, job.uid, job.job_id, job.ranks, job.start, job.end);
    fputs(metadata, out);
    /* Mounts are read back longest path first, and in their own order among equals. */
    for (size_t i = 0; i < job.mount_count; i++) {
        mounts[i].path = text_of_length(generator, random, job.mount_count - i / 2);
        mounts[i].type = text_of_length(generator, random, 4);
        fprintf(out, "[%s] [%s]\n", mounts[i].path, mounts[i].type);
    }
    struct weir_error error;
    if (!weir_writer_finish(generator->writer, &job, fd, &error))
        fail_msg("%s", error.message);
    for (size_t i = 0; i < job.mount_count; i++) {
        free((char *)mounts[i].path);
        free((char *)mounts[i].type);
    }
    free(command);
    free(value);
}

char *transcript_generate(uint64_t seed, size_t rows, int fd)
{
    struct weir_error error;
    struct generator generator = {seed, weir_writer_new(&error), .is_tame = seed % 2};
    generator.ranks = 1 + (int64_t)random_below(&generator.random, 1000);
    generator.bin_count = 1 + (int64_t)random_below(&generator.random, WEIR_HEAT_BINS);
    for (int i = 0; i < TABLES; i++)
        generator.tables[i].out =
            open_memstream(&generator.tables[i].text, &generator.tables[i].size);
    for (size_t i = 0; i < rows; i++)
        add_row(&generator, rows / 2 + 1);

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    finish(&generator, fd, out);
    for (int i = 0; i < TABLES; i++) {
        fclose(generator.tables[i].out);
        fputs(generator.tables[i].text, out);
        free(generator.tables[i].text);
    }
    fclose(out);
    weir_writer_free(generator.writer);
    return text;
}

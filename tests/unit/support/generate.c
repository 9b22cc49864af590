/* Writes a random log: every module, any bits in its numbers, and any bytes in its text. */
#include "generator.h"

#include <stdlib.h>
#include <string.h>

int64_t any_number(uint64_t *random)
{
    static const int64_t edges[] = {0, -1, 1, 63, 64, -64, -65, INT64_MAX, INT64_MIN};
    if (random_below(random, 4))
        return edges[random_below(random, COUNT(edges))];
    uint64_t word = random_word(random);
    return (int64_t)(word >> random_below(random, 64));
}

char *text_of_length(const struct generator *generator, uint64_t *random, size_t length)
{
    char *text = calloc(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(generator->is_tame ? 'a' + random_below(random, 26)
                                            : 1 + random_below(random, 255));
    return text;
}

char *any_text(const struct generator *generator, uint64_t *random)
{
    bool is_long = !generator->is_tame && random_below(random, 16) == 0;
    return text_of_length(generator, random, random_below(random, is_long ? LONGEST_TEXT : 24));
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
    /* Only a trailer can say that there are no mounts, or hold many. */
    job.mount_count = generator->is_plain ? job.mount_count % 20 + 1 : job.mount_count;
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

static char *generate(uint64_t seed, size_t rows, bool is_plain, int fd)
{
    struct weir_error error;
    struct generator generator = {seed, weir_writer_new(&error), .is_tame = is_plain || seed % 2,
                                  .is_plain = is_plain};
    if (is_plain)
        weir_writer_omit_trailer(generator.writer);
    generator.ranks = 1 + (int64_t)random_below(&generator.random, 1000);
    generator.bin_count = 1 + (int64_t)random_below(&generator.random, WEIR_HEAT_BINS);
    for (int i = 0; i < TABLES; i++)
        generator.tables[i].out =
            open_memstream(&generator.tables[i].text, &generator.tables[i].size);
    for (size_t i = 0; i < rows; i++)
        generate_row(&generator, rows / 2 + 1);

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

char *transcript_generate(uint64_t seed, size_t rows, int fd)
{
    return generate(seed, rows, false, fd);
}

char *transcript_generate_plain(uint64_t seed, size_t rows, int fd)
{
    return generate(seed, rows, true, fd);
}

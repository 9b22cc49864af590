/* Times the join of a generated job's parts. Usage: bench_join EMPTY_FOLDER RANKS
 * Each rank has one shared file and ten of its own, a process, a heat map and four MPI functions.
 */
#include "rewrite/join.h"
#include "log/writer.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RANKS_OF_PART = 128, OWN_FILES = 10, SECONDS = 20, LONGEST_NAME = 64 };

static struct weir_error failure;

/* Figures that vary, so that they compress no better than measured ones. */
static void vary(const struct weir_module *module, union weir_value *values)
{
    for (int i = 0; i < module->counter_count; i++) {
        const struct weir_counter *counter = &module->counters[i];
        if (counter->type == WEIR_TYPE_TEXT)
            values[i].text = "";
        else if (counter->type == WEIR_TYPE_REAL)
            values[i].real = counter->rule == WEIR_RULE_SPREAD ? 0 : drand48();
        else
            values[i].integer = counter->rule == WEIR_RULE_SUM && i % 3 == 0 ? lrand48() % 4096 : 0;
    }
}

static uint64_t named(struct weir_writer *writer, const char *name)
{
    uint64_t id = weir_record_id(name, strlen(name));
    weir_writer_add_name(writer, id, name);
    return id;
}

static void add_rank(struct weir_writer *writer, int rank, int ranks)
{
    static const char *const functions[] = {"MPI_Init", "MPI_Send", "MPI_Recv", "MPI_Allreduce"};
    union weir_value values[WEIR_MOST_COUNTERS];
    char name[LONGEST_NAME];
    struct weir_record record = {&weir_modules[WEIR_POSIX], .rank = rank, .values = values};
    for (int file = 0; file <= OWN_FILES; file++) {
        snprintf(name, sizeof name, "/scratch/run/out.%d.%d", rank, file);
        record.id = named(writer, file ? name : "/scratch/run/shared");
        vary(record.module, values);
        weir_writer_add_record(writer, &record);
        if (!file)
            weir_writer_add_detail(writer, rank % RANKS_OF_PART, &record);
    }
    record.module = &weir_modules[WEIR_MPI];
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        record.id = named(writer, functions[i]);
        vary(record.module, values);
        weir_writer_add_record(writer, &record);
    }
    record.module = &weir_modules[WEIR_PROCESS];
    record.id = named(writer, "./app");
    vary(record.module, values);
    snprintf(name, sizeof name, "node%d", rank / RANKS_OF_PART);
    values[PROCESS_HOST].text = name;
    values[PROCESS_ROLE].text = "rank";
    values[PROCESS_ENDING].text = "exit";
    values[PROCESS_NUMBER].integer = rank % RANKS_OF_PART;
    values[PROCESS_PARENT].integer = WEIR_UNKNOWN;
    values[PROCESS_STEP_RANK].integer = rank;
    values[PROCESS_STEP_RANKS].integer = ranks;
    values[PROCESS_F_END_TIMESTAMP].real = SECONDS;
    weir_writer_add_record(writer, &record);

    int64_t bins[WEIR_HEAT_BINS];
    for (int i = 0; i < WEIR_HEAT_BINS; i++)
        bins[i] = lrand48() % 4 ? 0 : lrand48() % (1 << 20);
    weir_writer_add_heatmap(writer, &(struct weir_heatmap){named(writer, "heatmap:POSIX"),
                                                           rank,
                                                           (double)SECONDS / WEIR_HEAT_BINS,
                                                           WEIR_HEAT_BINS,
                                                           {bins, bins}});
}

static int create(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (fd < 0)
        err(1, "%s", path);
    return fd;
}

static void write_part(const char *path, int first, int ranks)
{
    struct weir_writer *writer = weir_writer_new(&failure);
    for (int rank = first; writer && rank < first + RANKS_OF_PART && rank < ranks; rank++)
        add_rank(writer, rank, ranks);
    struct weir_job job = {.ranks = ranks,
                           .start = {1, first % 1000000 * 100L},
                           .end = {1 + SECONDS},
                           .command = "./app",
                           .metadata = "weir_mpi=1\nweir_clock_error=5\n"};
    int fd = create(path);
    if (!writer || !weir_writer_finish(writer, &job, fd, &failure))
        errx(1, "%s", failure.message);
    close(fd);
    weir_writer_free(writer);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* In a process of its own, so that the time and memory are the join's alone. */
static bool measure(struct weir_parts_to_join *all, int ranks)
{
    int fd = create("joined.darshan"), status;
    struct rusage usage;
    double start = now();
    pid_t child = fork();
    if (child == 0 && !weir_parts_fill(all, fd, &failure))
        errx(1, "%s", failure.message);
    if (child == 0)
        _exit(!all->is_whole);
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status)
        return false;
    printf("%d ranks, %zu parts: %.2f s elapsed, %.2f s of processor, %ld MiB of memory, "
           "a log of %ld MiB\n",
           ranks, all->count, now() - start,
           (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
           usage.ru_maxrss >> 10, lseek(fd, 0, SEEK_END) >> 20);
    return true;
}

int main(int argc, char **argv)
{
    long ranks = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (ranks < 2 || ranks > INT32_MAX / 2)
        errx(2, "usage: bench_join EMPTY_FOLDER RANKS");
    size_t count = (size_t)(ranks + RANKS_OF_PART - 1) / RANKS_OF_PART;
    struct weir_job_part *parts = calloc(count, sizeof *parts);
    char(*paths)[LONGEST_NAME] = calloc(count, sizeof *paths);
    if (!parts || !paths || chdir(argv[1]) != 0)
        err(1, "%s", argv[1]);
    for (size_t i = 0; i < count; i++) {
        snprintf(paths[i], sizeof paths[i], "%zu.part", i);
        parts[i] = (struct weir_job_part){paths[i], WEIR_PART_OF_STATION, 0};
        write_part(paths[i], (int)i * RANKS_OF_PART, (int)ranks);
    }
    bool is_done = measure(&(struct weir_parts_to_join){parts, count, .folder = "."}, (int)ranks);
    for (size_t i = 0; i < count; i++)
        unlink(paths[i]);
    free(parts);
    free(paths);
    return !is_done;
}

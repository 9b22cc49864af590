/* Random jobs, and the parts that their hosts would leave. */
#pragma once

#include "support/unit.h"

#include "log/writer.h"
#include "rewrite/join.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 3, RANKS = 6, HOSTS = 4, FILES = 5, PROCESSES = STEPS * RANKS * 3, SECONDS = 8 };

/* Its pid is its place in the job. It wrote each file at one byte a second. */
struct process {
    int step, rank, host;
    bool is_rank;
    int64_t bytes[FILES];
};

struct job {
    int steps, sizes[STEPS], firsts[STEPS], ranks, count;
    bool is_side_by_side;
    struct process processes[PROCESSES];
};

static const char *const file_names[FILES] = {"/0", "/1", "/2", "/3", "/4"};
static struct weir_error error;

/* File 0 is every rank's, and each later one is rarer. */
static inline void invent(struct job *job, uint64_t *seed)
{
    *job = (struct job){.steps = 1 + (int)random_below(seed, STEPS)};
    job->is_side_by_side = random_below(seed, 2);
    for (int step = 0; step < job->steps; step++) {
        int size = job->sizes[step] = 1 + (int)random_below(seed, RANKS);
        int first = job->firsts[step] = job->is_side_by_side ? job->ranks : 0;
        job->ranks = first + size > job->ranks ? first + size : job->ranks;
        for (int rank = 0; rank < size; rank++)
            for (int i = 0, host = (int)random_below(seed, HOSTS),
                     count = 1 + (int)random_below(seed, 3);
                 i < count; i++) {
                struct process *process = &job->processes[job->count++];
                *process = (struct process){step, rank, host, .is_rank = i == 0};
                for (size_t file = 0; file < FILES; file++)
                    if (!random_below(seed, 1 + file * file) && (file || !i))
                        process->bytes[file] = 2 + (int64_t)random_below(seed, 100000);
            }
    }
}

static inline uint64_t named(struct weir_writer *writer, const char *name)
{
    uint64_t id = weir_record_id(name, strlen(name));
    weir_writer_add_name(writer, id, name);
    return id;
}

/* A process of -1 gives a record, any other detail. */
static inline void add_file(struct weir_writer *writer, int file, int rank, int process,
                            int64_t bytes)
{
    union weir_value values[POSIX_COUNTERS] = {
        [POSIX_BYTES_WRITTEN].integer = bytes, [POSIX_F_WRITE_TIME].real = (double)bytes};
    struct weir_record record = {&weir_modules[WEIR_POSIX], named(writer, file_names[file]), rank,
                                 values};
    if (process < 0)
        weir_writer_add_record(writer, &record);
    else
        weir_writer_add_detail(writer, process, &record);
}

static inline void add_process(struct weir_writer *writer, const struct job *job,
                               const struct process *process, int number)
{
    const struct weir_module *module = &weir_modules[WEIR_PROCESS];
    union weir_value values[PROCESS_COUNTERS] = {[PROCESS_NUMBER].integer = number,
                                                 [PROCESS_PARENT].integer = WEIR_UNKNOWN,
                                                 [PROCESS_PID].integer = process - job->processes,
                                                 [PROCESS_STEP_RANK].integer = process->rank,
                                                 [PROCESS_STEP_RANKS].integer =
                                                     job->sizes[process->step],
                                                 [PROCESS_F_END_TIMESTAMP].real = SECONDS};
    for (int i = 0; i < module->counter_count; i++)
        if (module->counters[i].type == WEIR_TYPE_TEXT)
            values[i].text = "";
    values[PROCESS_HOST].text = file_names[process->host];
    values[PROCESS_ROLE].text = process->is_rank ? "rank" : "other";
    weir_writer_add_record(
        writer, &(struct weir_record){module, named(writer, "app"), process->rank, values});
}

static inline void add_shares(struct weir_writer *writer, const struct process **own, int count,
                              int size, int file, int divisor, int64_t heat[RANKS])
{
    int64_t sums[RANKS] = {0}, all = 0;
    int users = 0, ranks = 0;
    for (int i = 0; i < count; i++)
        users += own[i]->bytes[file] > 0;
    for (int i = 0; i < count; i++) {
        int64_t bytes = own[i]->bytes[file] / divisor;
        if (bytes && (users > 1 || !own[i]->is_rank))
            add_file(writer, file, own[i]->rank, i, bytes);
        ranks += bytes && !sums[own[i]->rank];
        sums[own[i]->rank] += bytes;
        heat[own[i]->rank] += bytes;
        all += bytes;
    }
    if (ranks == size)
        add_file(writer, file, WEIR_ALL_RANKS, -1, all);
    for (int rank = 0; rank < size && ranks < size; rank++)
        if (sums[rank])
            add_file(writer, file, rank, -1, sums[rank]);
}

/* As the collector does. An early part has half of the bytes. False if the host has no ranks. */
static inline bool write_part(const struct job *job, int step, int host, bool is_early,
                              struct scratch *file)
{
    const struct process *own[PROCESSES];
    int count = 0;
    for (const struct process *each = job->processes; each < job->processes + job->count; each++)
        if (each->step == step && each->host == host)
            own[count++] = each;
    if (!count)
        return false;
    struct weir_writer *writer = weir_writer_new(&error);
    int64_t heat[RANKS] = {0};
    for (int i = 0; i < count; i++)
        add_process(writer, job, own[i], i);
    for (int i = 0; i < FILES; i++)
        add_shares(writer, own, count, job->sizes[step], i, 1 + is_early, heat);
    for (int rank = 0; rank < RANKS; rank++) {
        int64_t none[2] = {0}, bins[2] = {heat[rank] / 3, heat[rank] - heat[rank] / 3};
        if (heat[rank])
            weir_writer_add_heatmap(
                writer, &(struct weir_heatmap){
                            named(writer, "heatmap:POSIX"), rank, SECONDS / 2.0, 2, {none, bins}});
    }
    struct timespec start = {1000 + step * (job->is_side_by_side ? 1 : 2 * SECONDS),
                             host * 1000000L};
    struct weir_job about = {.ranks = job->sizes[step],
                             .start = start,
                             .end = {start.tv_sec + SECONDS, start.tv_nsec},
                             .command = "app",
                             .metadata = "weir_mpi=1\nweir_clock_error=7\n"};
    *file = scratch_open();
    assert_true(weir_writer_finish(writer, &about, file->fd, &error));
    weir_writer_free(writer);
    return true;
}

struct pile {
    struct scratch files[STEPS * (HOSTS + 1)];
    struct weir_job_part parts[STEPS * (HOSTS + 1)];
    size_t count;
};

static inline void pile_add(struct pile *pile, struct scratch file, enum weir_part_kind kind,
                            uint64_t launch)
{
    pile->files[pile->count] = file;
    pile->parts[pile->count] = (struct weir_job_part){pile->files[pile->count].path, kind, launch};
    pile->count++;
}

static inline void pile_close(struct pile *pile)
{
    while (pile->count)
        close(pile->files[--pile->count].fd);
}

static inline struct scratch pile_join(struct pile *pile)
{
    struct scratch joined = scratch_open();
    struct weir_parts_to_join all = {pile->parts, pile->count, .folder = "."};
    if (!weir_parts_fill(&all, joined.fd, &error))
        fail_msg("%s", error.message);
    pile_close(pile);
    return joined;
}

/* Each step's hosts leave their parts, or gather over a tree and then some leave later ones. */
static inline void cut(const struct job *job, uint64_t *seed, struct pile *pile)
{
    bool reuses_name = !job->is_side_by_side && random_below(seed, 2);
    for (int step = 0; step < job->steps; step++) {
        uint64_t launch = reuses_name ? 0 : (uint64_t)step;
        bool gathers = random_below(seed, 3), goes_on = random_below(seed, 2);
        struct pile tree = {0};
        struct scratch file;
        for (int host = 0; host < HOSTS; host++) {
            bool has_later = gathers && goes_on && random_below(seed, 4);
            if (!write_part(job, step, host, has_later, &file))
                continue;
            pile_add(gathers ? &tree : pile, file,
                     gathers ? WEIR_PART_GATHERED : WEIR_PART_OF_STATION, launch);
            if (has_later && write_part(job, step, host, false, &file))
                pile_add(pile, file, WEIR_PART_LATER, launch);
            if (gathers && random_below(seed, 2))
                pile_add(&tree, pile_join(&tree), WEIR_PART_GATHERED, launch);
        }
        if (gathers)
            pile_add(pile, pile_join(&tree), WEIR_PART_GATHERED, launch);
    }
}

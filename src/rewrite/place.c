/* Gives each input its ranks and its start in the new log. Jobs lie side by side, in order of
 * starting. The leftover logs of one job's processes share that job's ranks. */
#include "base/hash.h"
#include "rewrite/rewrite.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each process notes its own start, by its own node's clock. */
enum { SECONDS_TO_START = 300 };

/* The jobs that leftover logs belong to. */
struct leftovers {
    struct weir_index ids, repeated_ids; /* of jobs */
    struct weir_index kinds;             /* of job: its user and size, and its id or command */
    WEIR_VECTOR(const struct weir_input *)
    latest;                  /* the first log of the latest job of each kind */
    struct weir_index taken; /* ranks of the new log */
};

static int by_start(const void *first, const void *second)
{
    const struct weir_input *a = first, *b = second;
    if (a->start.tv_sec != b->start.tv_sec)
        return a->start.tv_sec < b->start.tv_sec ? -1 : 1;
    if (a->start.tv_nsec != b->start.tv_nsec)
        return a->start.tv_nsec < b->start.tv_nsec ? -1 : 1;
    return strcmp(a->path, b->path);
}

static void begin_job(struct weir_rewrite *rewrite, struct weir_input *input)
{
    input->first_rank = rewrite->job.ranks;
    rewrite->job.ranks += input->ranks;
    rewrite->jobs++;
}

static bool count_id(struct leftovers *all, const struct weir_input *input)
{
    bool is_new = weir_index_find(&all->ids, (uint64_t)input->job_id) == WEIR_ABSENT;
    return weir_index_add(is_new ? &all->ids : &all->repeated_ids, (uint64_t)input->job_id) !=
           WEIR_ABSENT;
}

/* With no batch system each process gives its own pid as the id, and then the command must tell.
 * The steps of a batch job have one id, so a rank that comes again begins the next step. */
static bool place_leftover(struct weir_rewrite *rewrite, struct leftovers *all,
                           struct weir_input *input)
{
    bool has_id = weir_index_find(&all->repeated_ids, (uint64_t)input->job_id) != WEIR_ABSENT;
    const int64_t kind[] = {input->uid, has_id ? input->job_id : (int64_t)input->command,
                            input->ranks};
    size_t number = weir_index_add(&all->kinds, weir_hash_text(0, (const char *)kind, sizeof kind));
    if (number == WEIR_ABSENT || (number == all->latest.count && !weir_vector_add(&all->latest, 1)))
        return false;
    const struct weir_input *first = all->latest.items[number];
    if (first && input->delay - first->delay < SECONDS_TO_START &&
        weir_index_find(&all->taken, (uint64_t)(first->first_rank + input->lone_rank)) ==
            WEIR_ABSENT) {
        input->first_rank = first->first_rank;
    } else {
        begin_job(rewrite, input);
        all->latest.items[number] = input;
        rewrite->missing_ranks += input->ranks;
    }
    rewrite->missing_ranks--;
    return weir_index_add(&all->taken, (uint64_t)(input->first_rank + input->lone_rank)) !=
           WEIR_ABSENT;
}

static struct timespec later(struct timespec time, double seconds)
{
    enum { NANOSECONDS = 1000000000 };
    double whole, part = modf(seconds, &whole);
    long nanoseconds = time.tv_nsec + lround(part * NANOSECONDS);
    return (struct timespec){time.tv_sec + (time_t)whole + nanoseconds / NANOSECONDS,
                             nanoseconds % NANOSECONDS};
}

void weir_rewrite_place_in_time(struct weir_rewrite *rewrite)
{
    struct weir_input *inputs = rewrite->inputs.items;
    struct weir_job *job = &rewrite->job;
    double end = 0, heat_end = 0;
    qsort(inputs, rewrite->inputs.count, sizeof *inputs, by_start);
    job->start = inputs->start;
    for (struct weir_input *input = inputs; input < inputs + rewrite->inputs.count; input++) {
        input->delay = (double)(input->start.tv_sec - job->start.tv_sec) +
                       (double)(input->start.tv_nsec - job->start.tv_nsec) / 1e9;
        if (input->has_no_end) {
            input->seconds = fmax(input->seconds, input->heat_end);
            weir_rewrite_note(rewrite,
                              "a killed process left no end time; its latest timestamp stands in");
        }
        end = fmax(end, input->delay + input->seconds);
        heat_end = fmax(heat_end, input->delay + input->heat_end);
        if (input->leads) {
            struct weir_input leader = *input;
            memmove(inputs + 1, inputs, (size_t)(input - inputs) * sizeof *inputs);
            *inputs = leader;
        }
    }
    job->end = later(job->start, end);
    rewrite->is_heat_uneven |= rewrite->inputs.count > 1 || inputs->has_no_end;
    if (rewrite->is_heat_uneven && rewrite->axis.bin_width)
        rewrite->axis = weir_heat_axis_for(rewrite->axis.bin_width, fmax(end, heat_end));
}

bool weir_rewrite_place(struct weir_rewrite *rewrite, struct weir_error *error)
{
    struct weir_input *inputs = rewrite->inputs.items;
    struct weir_job *job = &rewrite->job;
    struct leftovers leftovers = {0};
    weir_rewrite_place_in_time(rewrite);
    for (size_t i = 0; i < rewrite->inputs.count; i++)
        rewrite->lacks_memory |= inputs[i].lone_rank >= 0 && !count_id(&leftovers, &inputs[i]);
    for (struct weir_input *input = inputs; input < inputs + rewrite->inputs.count; input++) {
        input->first_step = input == inputs ? 0 : input[-1].first_step + input[-1].steps;
        if (input->lone_rank < 0)
            begin_job(rewrite, input);
        else
            rewrite->lacks_memory |= !place_leftover(rewrite, &leftovers, input);
    }
    weir_index_free(&leftovers.ids);
    weir_index_free(&leftovers.repeated_ids);
    weir_index_free(&leftovers.kinds);
    weir_index_free(&leftovers.taken);
    free(leftovers.latest.items);

    if (rewrite->missing_ranks)
        weir_rewrite_note(rewrite, weir_rewrite_text(rewrite,
                                                     "no leftover log was given for %" PRId64
                                                     " of the %" PRId64 " ranks",
                                                     rewrite->missing_ranks, job->ranks));
    return job->ranks <= INT32_MAX ||
           weir_fail(error, "the logs have more than %d ranks in all", INT32_MAX);
}

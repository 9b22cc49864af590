/* Turns the counts in cells into totals and rates. A total never falls, whatever a spool says. */
#include "live/reading.h"

#include "base/hash.h"
#include "model/api.h"
#include "weir/format.h"

#include <math.h>

static uint64_t slot_of(const struct weir_cell *cell, int slot)
{
    int64_t value = __atomic_load_n(&cell->slots[slot], __ATOMIC_RELAXED);
    return value > 0 ? (uint64_t)value : 0;
}

/* The MPI library's own files, as opposed to those that it moves the program's data in. */
static bool is_helper(const struct weir_look *look, const struct weir_cell *cell,
                      const struct weir_name *name)
{
    if (!(cell->block.flags & WEIR_CELL_IN_MPI))
        return false;
    const struct weir_cell *next = name->cells, *other;
    for (int i = 0;
         i < WEIR_MODULES && (other = weir_view_follow(&look->view, next, WEIR_BLOCK_CELL));
         i++, next = other->next)
        if (other->block.module == WEIR_MPIIO)
            return false;
    return true;
}

static size_t file_of(struct weir_look *look, const struct weir_cell *cell)
{
    char room[WEIR_LONGEST_NAME];
    const struct weir_name *name = weir_view_follow(&look->view, cell->name, WEIR_BLOCK_NAME);
    const char *path = weir_view_spell(&look->view, name, room);
    if (!path || name->entry.block.flags & WEIR_NAME_NOT_A_FILE || is_helper(look, cell, name))
        return WEIR_ABSENT;
    size_t number = weir_number_in(&look->job->file_numbers, weir_hash_text(0, path, strlen(path)));
    if (number == look->job->files.count)
        weir_append(&look->job->files)->path = weir_sure(strdup(path));
    return number;
}

static void count_file(struct weir_look *look, const struct weir_cell *cell, int read, int written)
{
    const uint64_t bytes[] = {
        [WEIR_READ] = slot_of(cell, read), [WEIR_WRITE] = slot_of(cell, written)};
    if (!bytes[WEIR_READ] && !bytes[WEIR_WRITE])
        return;
    struct weir_live_process *process = look->process;
    uint64_t place = (uint64_t)((const char *)cell - look->bytes);
    bool is_new;
    struct weir_live_cell *seen =
        weir_sure(weir_index_item(&process->cell_numbers, &process->cells, place, &is_new));
    if (is_new)
        seen->file = file_of(look, cell);
    for (int way = 0; seen->file != WEIR_ABSENT && way < WEIR_DIRECTIONS; way++) {
        uint64_t gain = bytes[way] > seen->bytes[way] ? bytes[way] - seen->bytes[way] : 0;
        seen->bytes[way] += gain;
        look->job->files.items[seen->file].gauges[way].total += gain;
        look->job->gauges[way].total += gain;
        process->gauges[way].total += gain;
    }
}

/* The bytes of MPI-IO's calls are no messages. */
static void count_site(const struct weir_look *look, const struct weir_cell *cell,
                       uint64_t sums[WEIR_GAUGES])
{
    const struct weir_name *function = weir_view_follow(&look->view, cell->name, WEIR_BLOCK_NAME);
    char start[sizeof "MPI_File_"] = "";
    size_t length = function ? weir_view_text_length(&function->entry.block, function->leaf) : 0;
    if (length)
        memcpy(start, function->leaf, length < sizeof start ? length : sizeof start - 1);
    if (weir_api_of(start) == WEIR_API_FILES)
        return;
    sums[WEIR_GAUGE_MPI_CALLS] += slot_of(cell, CELL_SITE_CALLS);
    if (strcmp(start, "MPI_File_") == 0)
        return;
    sums[WEIR_GAUGE_SENT] += slot_of(cell, CELL_SITE_BYTES_SENT);
    sums[WEIR_GAUGE_RECEIVED] += slot_of(cell, CELL_SITE_BYTES_RECEIVED);
}

/* A call in progress counts up to now, or a rank that is stuck would seem to spend no time. */
static void count_time(const struct weir_look *look, const struct weir_thread *thread,
                       uint64_t sums[WEIR_GAUGES])
{
    sums[WEIR_GAUGE_IO_TIME] +=
        thread->work_time[WEIR_WORK_DATA] + thread->work_time[WEIR_WORK_META];
    sums[WEIR_GAUGE_MPI_TIME] += thread->work_time[WEIR_WORK_MESSAGES];
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    bool in_mpi = thread->mpi.call;
    struct weir_activity activity = in_mpi ? thread->mpi : thread->system;
    bool is_io = in_mpi ? activity.file != NULL : weir_live_is_io(look, activity);
    if (look->process->is_running && activity.call && (is_io || in_mpi) &&
        activity.since < look->job->now)
        sums[is_io ? WEIR_GAUGE_IO_TIME : WEIR_GAUGE_MPI_TIME] += look->job->now - activity.since;
}

void weir_live_count(struct weir_look *look)
{
    uint64_t sums[WEIR_GAUGES] = {0};
    for (const struct weir_block *block; (block = weir_view_next(&look->view));) {
        const struct weir_cell *cell = (const void *)block;
        if (block->kind == WEIR_BLOCK_THREAD)
            count_time(look, *weir_append(&look->threads) = (const void *)block, sums);
        else if (block->kind != WEIR_BLOCK_CELL)
            continue;
        else if (block->module == WEIR_POSIX)
            count_file(look, cell, CELL_POSIX_BYTES_READ, CELL_POSIX_BYTES_WRITTEN);
        else if (block->module == WEIR_STDIO)
            count_file(look, cell, CELL_STDIO_BYTES_READ, CELL_STDIO_BYTES_WRITTEN);
        else if (block->module == WEIR_SITE)
            count_site(look, cell, sums);
        else if (block->module == WEIR_COMM)
            *weir_append(&look->comms) = cell;
    }
    for (int kind = WEIR_GAUGE_SENT; kind < WEIR_GAUGES; kind++) {
        struct weir_gauge *gauge = &look->process->gauges[kind];
        uint64_t gain = sums[kind] > gauge->total ? sums[kind] - gauge->total : 0;
        gauge->total += gain;
        if (kind < WEIR_GAUGE_IO_TIME)
            look->job->gauges[kind].total += gain;
    }
}

static void rate(struct weir_gauge *gauges, int count, double seconds)
{
    for (struct weir_gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        gauge->rate = weir_ratio((double)(gauge->total - gauge->before), seconds);
        gauge->before = gauge->total;
    }
}

static bool is_busier(const struct weir_live_file *file, const struct weir_live_file *other)
{
    const struct weir_gauge *a = file->gauges, *b = other->gauges;
    double lead = a[WEIR_READ].rate + a[WEIR_WRITE].rate - (b[WEIR_READ].rate + b[WEIR_WRITE].rate);
    return lead != 0 ? lead > 0
                     : a[WEIR_READ].total + a[WEIR_WRITE].total >
                           b[WEIR_READ].total + b[WEIR_WRITE].total;
}

void weir_live_rate(struct weir_live_job *job, double seconds)
{
    rate(job->gauges, WEIR_GAUGE_IO_TIME, seconds);
    weir_each (process, &job->processes)
        rate(process->gauges, WEIR_GAUGES, seconds);
    size_t count = 0;
    weir_each (file, &job->files) {
        rate(file->gauges, WEIR_DIRECTIONS, seconds);
        size_t place = count;
        for (; place > 0 && is_busier(file, job->busiest[place - 1]); place--)
            job->busiest[place] = job->busiest[place - 1];
        job->busiest[place] = file;
        count += count < WEIR_LIVE_BUSIEST;
    }
    job->busiest[count] = NULL;
}

/* Threads can add up to more than the whole. */
double weir_live_share(const struct weir_live_job *job, const struct weir_gauge *gauge)
{
    return fmin(weir_ratio(gauge->rate, (double)job->folder.ledger.ticks_per_second), 1);
}

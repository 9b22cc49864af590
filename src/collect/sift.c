/* Takes out of a harvest what the settings exclude, and keeps count of it. A name reaches the log
 * only if some record of it is left. */
#include "collect/harvest.h"

void weir_harvest_name(struct weir_harvest *harvest, uint64_t id, const char *name)
{
    if (harvest->sieve.is_active)
        weir_harvest_text(harvest, name);
    else
        weir_writer_add_name(harvest->writer, id, name);
}

static const char *name_of(const struct weir_harvest *harvest, uint64_t id)
{
    size_t number = weir_index_find(&harvest->text_numbers, id);
    return number == WEIR_ABSENT ? WEIR_UNNAMED : harvest->texts.items[number];
}

static void sift_program(struct weir_harvest *harvest, struct weir_digest *digest)
{
    struct weir_member *member = &harvest->members.items[digest->process];
    digest->is_excluded = weir_sieve_stops_program(
        &harvest->sieve, digest->command ? digest->command : member->command);
    digest->has_no_files =
        digest->is_excluded || weir_sieve_stops_rank(&harvest->sieve, member->rank);
    if (!digest->is_excluded)
        return;
    struct weir_totals *totals = &member->totals;
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        totals->file_bytes[way] -= digest->totals.file_bytes[way];
    totals->io_time -= digest->totals.io_time;
    totals->io_thread_time -= digest->totals.io_thread_time;
    totals->meta_thread_time -= digest->totals.meta_thread_time;
    totals->mpi_time -= digest->totals.mpi_time;
    totals->mpi_thread_time -= digest->totals.mpi_thread_time;
    harvest->has_left_out = true;
}

static bool is_stopped(const struct weir_harvest *harvest, const struct weir_share *share)
{
    const struct weir_digest *digest = &harvest->digests.items[share->digest];
    if (weir_modules[share->module].is_by_rank)
        return digest->is_excluded;
    return digest->has_no_files ||
           weir_sieve_stopped_modules(&harvest->sieve, name_of(harvest, share->id)) &
               WEIR_MODULE_BIT(share->module);
}

static void count_left_out(struct weir_harvest *harvest, const struct weir_share *share)
{
    union weir_value values[WEIR_MOST_COUNTERS];
    weir_share_values(harvest, share, values);
    harvest->has_left_out = true;
    /* What MPI and its launcher do for their own ends is in no figure of the program's. */
    if (share->for_mpi || harvest->digests.items[share->digest].is_launcher)
        return;
    if (share->module == WEIR_POSIX)
        harvest->left_out_bytes += (uint64_t)values[POSIX_BYTES_READ].integer +
                                   (uint64_t)values[POSIX_BYTES_WRITTEN].integer;
    if (share->module == WEIR_STDIO)
        harvest->left_out_bytes += (uint64_t)values[STDIO_BYTES_READ].integer +
                                   (uint64_t)values[STDIO_BYTES_WRITTEN].integer;
}

static void sift_records(struct weir_harvest *harvest)
{
    struct weir_index named = {0};
    size_t count = 0;
    weir_each (share, &harvest->shares) {
        if (is_stopped(harvest, share)) {
            count_left_out(harvest, share);
            continue;
        }
        weir_number_in(&named, share->id);
        weir_writer_add_name(harvest->writer, share->id, name_of(harvest, share->id));
        harvest->shares.items[count++] = *share;
    }
    harvest->shares.count = count;
    weir_each (layout, &harvest->layouts)
        if (weir_index_find(&named, layout->id) == WEIR_ABSENT ||
            weir_sieve_stopped_modules(&harvest->sieve, name_of(harvest, layout->id)) &
                WEIR_MODULE_BIT(WEIR_LUSTRE))
            layout->length = 0;
    weir_index_free(&named);
}

static void sift_heat(struct weir_harvest *harvest)
{
    static const enum weir_module_id sources[] = {
        [WEIR_HEAT_POSIX / WEIR_DIRECTIONS] = WEIR_POSIX,
        [WEIR_HEAT_MPIIO / WEIR_DIRECTIONS] = WEIR_MPIIO,
        [WEIR_HEAT_STDIO / WEIR_DIRECTIONS] = WEIR_STDIO,
    };
    uint64_t stopped = weir_sieve_stopped_modules(&harvest->sieve, NULL);
    size_t count = 0;
    weir_each (warmth, &harvest->heat)
        if (!harvest->digests.items[warmth->digest].has_no_files &&
            !(stopped & (WEIR_MODULE_BIT(WEIR_HEATMAP) |
                         WEIR_MODULE_BIT(sources[warmth->column / WEIR_DIRECTIONS]))))
            harvest->heat.items[count++] = *warmth;
    harvest->has_left_out |= count < harvest->heat.count;
    harvest->heat.count = count;
}

void weir_harvest_sift(struct weir_harvest *harvest)
{
    if (!harvest->sieve.is_active)
        return;
    weir_each (digest, &harvest->digests)
        if (digest->process != WEIR_NOBODY)
            sift_program(harvest, digest);
    sift_records(harvest);
    sift_heat(harvest);
}

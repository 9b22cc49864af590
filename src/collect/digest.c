/* Boils one spool down to a digest of its process image, events, shares and heat. */
#include "collect/harvest.h"

#include "calls.h"
#include "model/track.h"

/* Enough for any age that 64 bits of ticks can hold. */
enum { MOST_DOUBLINGS = 60 };

struct reading {
    struct weir_harvest *harvest;
    struct weir_view view;
    struct weir_digest *digest;
    struct weir_heat heat; /* of all threads */
    uint64_t unmapped[WEIR_DIRECTIONS];
    struct weir_activity activity;
    const struct weir_thread *thread; /* that it is of */
    bool in_mpi;
};

static char *copy_text(const struct weir_block *block, const char *text)
{
    return weir_sure(strndup(text, weir_view_text_length(block, text)));
}

static void add_event(struct reading *reading, struct weir_event event)
{
    event.witness = reading->harvest->digests.count - 1;
    *weir_append(&reading->harvest->events) = event;
    reading->digest->last_seen = weir_later(reading->digest->last_seen, event.time);
}

static void add_heat(struct weir_heat *sum, const struct weir_heat *heat)
{
    if (heat->doublings > MOST_DOUBLINGS)
        return;
    while (sum->doublings < heat->doublings)
        weir_heat_widen(sum);
    for (uint64_t bin = 0; bin < WEIR_HEAT_BINS; bin++) {
        int64_t *row = sum->bins[bin >> (sum->doublings - heat->doublings)];
        for (int column = 0; column < WEIR_HEAT_COLUMNS; column++)
            row[column] = (int64_t)((uint64_t)row[column] + (uint64_t)heat->bins[bin][column]);
    }
}

/* A helper thread that waits on a pipe says less than an MPI call or a call on a file. */
static void consider_activity(struct reading *reading, const struct weir_thread *thread, bool mpi)
{
    const struct weir_activity *activity = mpi ? &thread->mpi : &thread->system;
    if (activity->call == 0 || activity->call >= WEIR_CALLS)
        return;
    reading->digest->last_seen = weir_later(reading->digest->last_seen, activity->since);
    if (!reading->activity.call || mpi > reading->in_mpi ||
        (mpi == reading->in_mpi && activity->since > reading->activity.since)) {
        reading->activity = *activity;
        reading->thread = thread;
        reading->in_mpi = mpi;
    }
}

static void read_thread(struct reading *reading, const struct weir_thread *thread)
{
    struct weir_totals *totals = &reading->digest->totals;
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        totals->pipe_bytes[direction] += (uint64_t)thread->pipe_bytes[direction];
        totals->device_bytes[direction] += (uint64_t)thread->device_bytes[direction];
        totals->kernel_excess[direction] += (uint64_t)thread->kernel_excess[direction];
    }
    totals->open_requests += (uint64_t)thread->open_requests;
    totals->io_thread_time += thread->work_time[WEIR_WORK_DATA] + thread->work_time[WEIR_WORK_META];
    totals->meta_thread_time += thread->work_time[WEIR_WORK_META];
    totals->mpi_thread_time += thread->work_time[WEIR_WORK_MESSAGES];
    totals->pipe_time += (uint64_t)thread->pipe_time;
    reading->digest->last_seen = weir_later(reading->digest->last_seen, thread->now);
    add_heat(&reading->heat, &thread->heat);
    consider_activity(reading, thread, false);
    consider_activity(reading, thread, true);
}

static void read_track(struct weir_digest *digest, const struct weir_track *track)
{
    digest->awaits_tracing = true;
    digest->totals.trace_bytes += track->flushed;
}

static void read_block(struct reading *reading, const struct weir_block *block)
{
    const struct weir_launch *launch = (const void *)block;
    const struct weir_death *death = (const void *)block;
    if (block->kind == WEIR_BLOCK_THREAD)
        read_thread(reading, (const void *)block);
    else if (block->kind == WEIR_BLOCK_TRACK)
        read_track(reading->digest, (const void *)block);
    else if (block->kind == WEIR_BLOCK_CELL)
        weir_harvest_cell(reading->harvest, &reading->view, (const void *)block, reading->unmapped);
    else if (block->kind == WEIR_BLOCK_LAUNCH && !(block->flags & WEIR_LAUNCH_FAILED))
        add_event(reading, (struct weir_event){WEIR_EVENT_LAUNCH, launch->pid, launch->time,
                                               .program = copy_text(block, launch->program),
                                               .heir = launch->heir});
    else if (block->kind == WEIR_BLOCK_STRIPING)
        weir_harvest_layout(reading->harvest, &reading->view, (const void *)block);
    else if (block->kind == WEIR_BLOCK_DEATH)
        add_event(reading,
                  (struct weir_event){WEIR_EVENT_DEATH, death->pid, death->time,
                                      .wait_status = death->wait_status, .usage = death->usage});
}

/* Bytes that streams passed after their last timed call go in the bin of the image's end. */
static void place_unmapped(struct reading *reading, uint64_t first_width)
{
    uint64_t bin = weir_harvest_age(reading->harvest, reading->digest->last_seen) / first_width;
    while (bin >> reading->heat.doublings >= WEIR_HEAT_BINS)
        weir_heat_widen(&reading->heat);
    int64_t *row = reading->heat.bins[bin >> reading->heat.doublings] + WEIR_HEAT_STDIO;
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        row[direction] = (int64_t)((uint64_t)row[direction] + reading->unmapped[direction]);
}

static void keep_heat(struct reading *reading)
{
    struct weir_harvest *harvest = reading->harvest;
    place_unmapped(reading, weir_heat_first_width(harvest->ledger->ticks_per_second));
    for (uint64_t bin = 0; bin < WEIR_HEAT_BINS; bin++) {
        const int64_t *row = reading->heat.bins[bin];
        for (uint8_t column = 0; column < (uint8_t)WEIR_HEAT_COLUMNS; column++)
            if (row[column] > 0)
                *weir_append(&harvest->heat) = (struct weir_warmth){
                    .digest = harvest->digests.count - 1,
                    .amount = (uint64_t)row[column],
                    .column = column,
                    .doublings = (uint8_t)reading->heat.doublings,
                    .bin = (uint8_t)bin,
                };
    }
}

/* The threads' exact time, less the share of it that the samples found to overlap. */
static uint64_t elapsed(const struct weir_digest *digest, uint64_t time,
                        struct weir_overlap overlap)
{
    uint64_t alive = digest->last_seen - digest->image.start;
    if (overlap.busy < overlap.threads)
        time = (uint64_t)((long double)time * overlap.busy / overlap.threads);
    return time < alive ? time : alive;
}

/* A moment with one thread in I/O and another in MPI is I/O's. */
static void keep_elapsed(struct weir_digest *digest)
{
    struct weir_totals *totals = &digest->totals;
    const struct weir_overlap *overlaps = digest->image.overlaps;
    totals->io_time = elapsed(digest, totals->io_thread_time, overlaps[WEIR_IN_IO]);
    uint64_t busy = elapsed(digest, totals->io_thread_time + totals->mpi_thread_time,
                            overlaps[WEIR_IN_ANY_CALL]);
    totals->mpi_time =
        totals->mpi_thread_time && busy > totals->io_time ? busy - totals->io_time : 0;
}

static void keep_activity(struct reading *reading)
{
    char room[WEIR_LONGEST_NAME];
    const struct weir_name *file =
        weir_view_follow(&reading->view, reading->activity.file, WEIR_BLOCK_NAME);
    const char *path = weir_view_spell(&reading->view, file, room);
    reading->digest->call = reading->activity.call;
    reading->digest->call_since = reading->activity.since;
    reading->digest->call_is_io = file && !(file->entry.block.flags & WEIR_NAME_NOT_A_FILE);
    reading->digest->call_is_mpi = reading->in_mpi;
    reading->digest->call_file = path ? weir_sure(strdup(path)) : NULL;
    weir_memberships_read(&reading->view, &reading->digest->image, &reading->digest->memberships);
    if (reading->in_mpi)
        weir_awaits_read(&reading->view, &reading->digest->image, &reading->digest->memberships,
                         reading->thread, &reading->digest->awaits);
}

static void read_image(struct reading *reading, const struct weir_image *image,
                       const struct weir_command_block *command, const struct weir_spool *spool)
{
    struct weir_harvest *harvest = reading->harvest;
    uint64_t key = weir_spool_key(image->pid, image->start);
    if (weir_index_find(&harvest->digested, key) != WEIR_ABSENT)
        return;
    weir_index_add(&harvest->digested, key);
    reading->digest = weir_append(&harvest->digests);
    *reading->digest = (struct weir_digest){
        .image = *image,
        .totals = {.folded_calls = (uint64_t)image->folded_calls,
                   .lost_calls = (uint64_t)image->lost_calls},
        .command = command ? copy_text(&command->block, command->text) : NULL,
        .awaits_tracing = image->trace_stopped != 0,
        .live = spool->live,
        .memory = spool->size,
        .last_seen = image->end,
    };
    reading->digest->is_launcher = command && weir_is_launcher(reading->digest->command);
    add_event(reading, (struct weir_event){WEIR_EVENT_IMAGE, image->pid, .time = image->start});
    for (const struct weir_block *block; (block = weir_view_next(&reading->view));)
        read_block(reading, block);
    keep_heat(reading);
    keep_activity(reading);
    keep_elapsed(reading->digest);
}

struct weir_digest *weir_harvest_digest_of(const struct weir_harvest *harvest,
                                           const struct weir_view *view)
{
    const struct weir_image *image = weir_view_first(view, WEIR_BLOCK_IMAGE);
    size_t number =
        image ? weir_index_find(&harvest->digested, weir_spool_key(image->pid, image->start))
              : WEIR_ABSENT;
    return number < harvest->digests.count ? &harvest->digests.items[number] : NULL;
}

void weir_harvest_digest(void *context, const struct weir_spool *spool)
{
    struct weir_harvest *harvest = context;
    struct reading reading = {.harvest = harvest};
    if (weir_view_open(&reading.view, spool->bytes, spool->size)) {
        const struct weir_image *image = weir_view_first(&reading.view, WEIR_BLOCK_IMAGE);
        if (image)
            read_image(&reading, image, weir_view_first(&reading.view, WEIR_BLOCK_COMMAND), spool);
    } else if (spool->size == 0 && !spool->live) {
        *weir_append(&harvest->events) = (struct weir_event){WEIR_EVENT_NO_ROOM, spool->pid,
                                                             spool->start, .witness = WEIR_NOBODY};
    } else if (spool->size > 0 && spool->bytes[0]) {
        harvest->unreadable++;
    }
    weir_view_close(&reading.view);
}

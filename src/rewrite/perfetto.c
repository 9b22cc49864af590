/* Lays a trace out as Perfetto's tracks, on which slices must begin in order and nest. */
#include "analysis/steps.h"
#include "base/hash.h"
#include "log/destination.h"
#include "log/trace_reader.h"
#include "log/trace_sorter.h"
#include "rewrite/perfetto_packets.h"
#include "rewrite/rewrite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A thread's own track is its first lane. A call that overlaps another without lying inside it
 * takes the next, and on the last it is cut to fit. */
enum { LANES = 256, FIRST_LANE_TRACK = 1 << 30 };

struct layout {
    struct weir_packets packets;
    int fd;
    struct weir_trace_sorter sorter;
    struct weir_index tracks; /* of processes and threads; a track is its number plus 1 */
    uint64_t lane_tracks;
    size_t lane_count; /* of the thread in hand */
    struct lane {
        uint64_t track;
        WEIR_VECTOR(struct weir_traced_call) open;
    } lanes[LANES];
};

static bool flush(struct layout *layout, size_t least, struct weir_error *error)
{
    struct weir_bytes *out = &layout->packets.out;
    if (out->failed)
        return weir_fail_memory(error);
    if (out->count < least)
        return true;
    bool is_written = weir_bytes_write(out, layout->fd, error);
    out->count = 0;
    return is_written;
}

static uint64_t find_track(struct layout *layout, uint64_t key, bool *is_new)
{
    size_t known = layout->tracks.count, number = weir_index_add(&layout->tracks, key);
    layout->packets.out.failed |= number == WEIR_ABSENT;
    *is_new = number == known;
    return number + 1;
}

static uint64_t track_of(struct layout *layout, const struct weir_trace_thread *from)
{
    char name[256], number[32] = "";
    bool is_new;
    const int64_t key[] = {from->rank, from->process, from->thread};
    uint64_t process =
        find_track(layout, weir_hash_text(0, (const char *)key, 2 * sizeof *key), &is_new);
    if (is_new) {
        if (from->process != WEIR_UNKNOWN)
            snprintf(number, sizeof number, ", process %" PRId64, from->process);
        snprintf(name, sizeof name, "rank %" PRId64 "%s%s%s", from->rank, number,
                 *from->host ? " on " : "", from->host);
        weir_packets_process(&layout->packets, process, name);
    }
    uint64_t thread = find_track(layout, weir_hash_text(0, (const char *)key, sizeof key), &is_new);
    if (is_new) {
        snprintf(name, sizeof name, "thread %" PRIu64, (uint64_t)from->thread);
        weir_packets_thread(&layout->packets, thread, process,
                            from->thread == WEIR_UNKNOWN ? "all threads" : name);
    }
    return thread;
}

/* The outer call goes first: the longer, or else the later to end. A call too short to measure
 * that nothing encloses was over before the others began. */
static bool goes_first(const struct weir_sorted_call *a, const struct weir_sorted_call *b)
{
    bool a_is_past = a->call.start == a->call.end && a->call.enclosing == WEIR_UNKNOWN;
    bool b_is_past = b->call.start == b->call.end && b->call.enclosing == WEIR_UNKNOWN;
    if (a_is_past != b_is_past)
        return a_is_past;
    if (a->call.end != b->call.end)
        return a->call.end > b->call.end;
    return (a->sequence < b->sequence) == (a->call.start == a->call.end);
}

/* Ends the slices that are over when `next` begins, or all if it is NULL. Gives the innermost that
 * is left. */
static const struct weir_traced_call *unwind(struct layout *layout, struct lane *lane,
                                             const struct weir_traced_call *next)
{
    for (; lane->open.count; lane->open.count--) {
        const struct weir_traced_call *last = &lane->open.items[lane->open.count - 1];
        if (next && (last->end > next->start ||
                     (last->end == next->end && last->function == next->enclosing)))
            return last;
        weir_packets_leave(&layout->packets, lane->track, last->end);
    }
    return NULL;
}

static void end_thread(struct layout *layout)
{
    while (layout->lane_count)
        unwind(layout, &layout->lanes[--layout->lane_count], NULL);
}

static bool take_call(const struct weir_sorted_call *next, void *context, struct weir_error *error)
{
    struct layout *layout = context;
    struct lane *lane = layout->lanes;
    if (next->group != lane->track) {
        end_thread(layout);
        lane->track = next->group;
        layout->lane_count = 1;
    }
    const struct weir_traced_call *outer;
    while ((outer = unwind(layout, lane, &next->call)) && outer->end < next->call.end &&
           lane < layout->lanes + LANES - 1) {
        if (++lane < layout->lanes + layout->lane_count)
            continue;
        layout->lane_count++;
        lane->track = FIRST_LANE_TRACK + layout->lane_tracks++;
        weir_packets_lane(&layout->packets, lane->track, next->group);
    }
    struct weir_traced_call call = next->call;
    call.end = outer && outer->end < call.end ? outer->end : call.end;
    if (!weir_vector_add(&lane->open, 1))
        return weir_fail_memory(error);
    lane->open.items[lane->open.count - 1] = call;
    weir_packets_enter(&layout->packets, lane->track, &call);
    return flush(layout, 64 << 10, error);
}

static bool write_calls(struct layout *layout, struct weir_trace_reader *reader,
                        struct weir_error *error)
{
    weir_packets_begin(&layout->packets, reader);
    const struct weir_trace_thread *thread;
    for (size_t i = 0; (thread = weir_trace_thread_at(reader, i)); i++)
        if (thread->stop != WEIR_UNKNOWN)
            weir_packets_instant(&layout->packets, track_of(layout, thread), thread->stop,
                                 "tracing stopped");
    struct weir_trace_batch batch;
    enum weir_step step;
    while ((step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW) {
        uint64_t track = track_of(layout, &batch.from);
        for (size_t i = 0; i < batch.count; i++)
            if (!weir_trace_sorter_add(&layout->sorter, track, &batch.calls[i], error))
                return false;
    }
    if (step != WEIR_STEP_END ||
        !weir_trace_sorter_drain(&layout->sorter, take_call, layout, error))
        return false;
    end_thread(layout);
    return flush(layout, 0, error);
}

static bool fill(void *context, int fd, struct weir_error *error)
{
    struct layout *layout = context;
    layout->fd = fd;
    struct weir_trace_reader *reader = weir_trace_reader_open(layout->packets.log, NULL, error);
    bool is_written = reader && write_calls(layout, reader, error);
    weir_trace_reader_close(reader);
    weir_trace_sorter_free(&layout->sorter);
    weir_packets_free(&layout->packets);
    weir_index_free(&layout->tracks);
    for (int i = 0; i < LANES; i++)
        free(layout->lanes[i].open.items);
    return is_written;
}

static bool publish(const struct weir_log *log, const struct weir_rewrite_options *options,
                    struct weir_error *error)
{
    char path[PATH_MAX], draft[PATH_MAX], folder[PATH_MAX];
    struct stat status;
    if (options->anonymize)
        return weir_fail(error, "anonymise the log first, and write the Perfetto trace from that");
    if (stat(options->output, &status) == 0 && S_ISDIR(status.st_mode))
        return weir_fail(error, "%s: is a folder; name a file for the trace", options->output);
    if (!weir_log_verify(log, error))
        return false;
    if (!weir_log_has_trace(log))
        return weir_fail(error, "%s: has no trace; `weir run --trace` records one",
                         log->source.path);
    if (!weir_output_spares(options->output, log->source.path, error) ||
        !weir_destination_choose(options->output, "weir", options->force, path, error))
        return false;
    snprintf(folder, sizeof folder, "%.*s", (int)(basename(path) - path), path);
    struct layout layout = {.packets.log = log,
                            .sorter = {.breaks_tie = goes_first, .spill.folder = folder}};
    weir_draft_name(path, draft);
    return weir_destination_publish(path, draft, options->force, fill, &layout, error);
}

static void note_clocks(const struct weir_log *log, const struct weir_rewrite_options *options)
{
    struct weir_steps steps = {0};
    struct weir_prose prose = {0};
    struct weir_error unused;
    if (weir_steps_read(log, &steps, &unused))
        weir_steps_note_clocks(log, &steps, &prose);
    if (prose.notes.count)
        options->note(prose.notes.items->text, options->context);
    weir_prose_free(&prose);
    weir_steps_free(&steps);
}

bool weir_logs_to_perfetto(const char *path, const struct weir_rewrite_options *options,
                           struct weir_error *error)
{
    struct weir_log *log = weir_log_open(path, error);
    bool is_written = log && publish(log, options, error);
    for (int i = 0; is_written && options->note && i < WEIR_DXT_LAYERS; i++) {
        const struct weir_section *dxt =
            weir_log_find_section(log, weir_dxt_layers[i].module->name);
        if (dxt && weir_section_is_partial(dxt)) {
            options->note("the trace is incomplete: the profiler dropped events", options->context);
            break;
        }
    }
    if (is_written && options->note)
        note_clocks(log, options);
    weir_log_close(log);
    return is_written;
}

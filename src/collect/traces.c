/* Streams every track into the log. This needs each spool's names and each process's rank at once,
 * so the spools are read a second time, and none has to be kept. */
#include "collect/harvest.h"

#include "base/hash.h"
#include "calls.h"
#include "collect/router.h"
#include "collect/track_reader.h"
#include "collect/tracks_folder.h"
#include "log/trace_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { BATCH = 256, RECENT_NAMES = 256 };

struct tracing {
    struct weir_harvest *harvest;
    struct weir_trace_writer *writer;
    struct weir_view view;
    const struct weir_digest *digest;
    uint64_t origin;      /* in steps */
    uint64_t step_length; /* in nanoseconds, times 2^32 */
    size_t stream, count;
    int32_t functions[WEIR_CALLS]; /* plus one, once known */
    struct {
        uint64_t address, id, stopped;
    } names[RECENT_NAMES];
    enum weir_traced_layer layer; /* of the call in hand */
    uint64_t stopped;             /* the modules that the settings keep its object out of */
    struct weir_router router;
    struct weir_traced_call batch[BATCH];
    struct weir_track_reader reader;
};

static int64_t nanoseconds(const struct tracing *tracing, uint64_t step)
{
    uint64_t age = step > tracing->origin ? step - tracing->origin : 0;
    return (int64_t)((__uint128_t)age * tracing->step_length >> 32) & INT64_MAX;
}

static int32_t function_of(struct tracing *tracing, uint64_t id)
{
    static const char *const layers[] = {
#define WEIR_LAYER(name, spellings, shown) shown,
#include "model/layers.def"
#undef WEIR_LAYER
    };
    if (!tracing->functions[id])
        tracing->functions[id] =
            1 + weir_trace_writer_function(tracing->writer,
                                           id ? weir_call_spelling((unsigned)id) : "region",
                                           layers[weir_call_layers[id]]);
    return tracing->functions[id] - 1;
}

static bool set_call(struct tracing *tracing, uint64_t packed, struct weir_traced_call *call)
{
    uint64_t direction = packed % (1 << WEIR_TRACK_DIRECTION_BITS);
    uint64_t id = (packed >> WEIR_TRACK_DIRECTION_BITS) % (1 << WEIR_TRACK_ID_BITS);
    uint64_t enclosing = packed >> (WEIR_TRACK_DIRECTION_BITS + WEIR_TRACK_ID_BITS);
    if (direction > WEIR_DIRECTIONS || id >= WEIR_CALLS || enclosing >= WEIR_CALLS)
        return false;
    call->direction = (enum weir_direction)direction;
    tracing->layer = weir_call_layers[id];
    call->function = function_of(tracing, id);
    call->enclosing = enclosing ? function_of(tracing, enclosing) : WEIR_UNKNOWN;
    return true;
}

static uint64_t object_of(struct tracing *tracing, uint64_t address)
{
    typeof(*tracing->names) *recent = &tracing->names[weir_hash_word(address) % RECENT_NAMES];
    tracing->stopped = address ? recent->stopped : 0;
    if (!address || recent->address == address)
        return address ? recent->id : 0;
    char room[WEIR_NAME_ROOM];
    const struct weir_name *name =
        weir_view_follow(&tracing->view, (void *)address, WEIR_BLOCK_NAME);
    const char *text = weir_digest_spell(tracing->digest, &tracing->view, name, room);
    recent->address = address;
    recent->id = text ? weir_record_id(text, strlen(text)) : 0;
    tracing->stopped = recent->stopped = weir_sieve_stopped_modules(&tracing->harvest->sieve, text);
    if (text && !weir_router_stops(tracing->layer, tracing->stopped))
        weir_writer_add_name(tracing->harvest->writer, recent->id, text);
    recent->id = weir_world_id(tracing->harvest, tracing->digest->process, recent->id);
    return recent->id;
}

static void hand_over(struct tracing *tracing)
{
    if (tracing->count)
        weir_trace_writer_add(tracing->writer, tracing->stream, tracing->batch, tracing->count);
    tracing->count = 0;
}

static void stop(struct tracing *tracing, int64_t time, int cause)
{
    struct weir_harvest *harvest = tracing->harvest;
    weir_trace_writer_stop(tracing->writer, tracing->stream, time);
    if (!harvest->trace_error || time < harvest->trace_stopped) {
        harvest->trace_stopped = time;
        harvest->trace_error = cause;
    }
}

static void begin_stream(struct tracing *tracing, int64_t tid)
{
    const struct weir_harvest *harvest = tracing->harvest;
    const struct weir_digest *digest = tracing->digest;
    hand_over(tracing);
    tracing->stream = weir_trace_writer_stream(tracing->writer, tid);
    weir_trace_writer_place(tracing->writer, tracing->stream, (int64_t)digest->process,
                            harvest->members.items[digest->process].rank);
    unsigned shift = weir_track_shift(harvest->ledger->ticks_per_second);
    if (digest->image.trace_stopped)
        stop(tracing, nanoseconds(tracing, digest->image.trace_stopped >> shift),
             digest->image.trace_error > 0 ? digest->image.trace_error : EIO);
}

/* Returns whether it began a stream. */
static bool read_events(struct tracing *tracing)
{
    struct weir_track_reader *reader = &tracing->reader;
    struct weir_track_context known = {0};
    struct weir_traced_call call = {0};
    uint32_t tid = 0;
    int32_t rank = tracing->harvest->members.items[tracing->digest->process].rank;
    tracing->stopped = 0;
    while (weir_track_reader_next(reader)) {
        const struct weir_track_context *event = reader->event;
        bool is_new = reader->tid != tid;
        if (is_new)
            begin_stream(tracing, tid = reader->tid);
        if ((is_new || event->call != known.call) &&
            !set_call(tracing, known.call = event->call, &call)) {
            reader->is_damaged = true;
            break;
        }
        if (event->object != known.object)
            call.object = object_of(tracing, known.object = event->object);
        call.start = nanoseconds(tracing, reader->start);
        call.end = nanoseconds(tracing, reader->state.end);
        call.offset = (int64_t)reader->offset < 0 ? WEIR_UNKNOWN : (int64_t)reader->offset;
        call.size = (int64_t)event->size < 0 ? WEIR_UNKNOWN : (int64_t)event->size;
        call.end = call.end > call.start ? call.end : call.start;
        if (!weir_router_takes(&tracing->router, tracing->layer, tracing->stopped, rank, &call))
            tracing->batch[tracing->count++] = call;
        if (tracing->count == BATCH)
            hand_over(tracing);
    }
    hand_over(tracing);
    if (reader->is_damaged && !tid)
        begin_stream(tracing, tracing->digest->image.pid);
    if (reader->is_damaged)
        stop(tracing, call.end, EIO);
    return tid || reader->is_damaged;
}

static bool read_track(struct tracing *tracing, const struct weir_track *track)
{
    const struct weir_folder *folder = tracing->harvest->folder;
    char name[WEIR_TRACK_NAME_LONGEST];
    weir_track_name(&tracing->digest->image, track, name);
    int fd = openat(folder->fd, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    weir_track_reader_start(&tracing->reader, track, fd);
    bool begun = read_events(tracing);
    if (fd >= 0)
        close(fd);
    return begun;
}

static void read_spool(void *context, const struct weir_spool *spool)
{
    struct tracing *tracing = context;
    struct weir_digest *digest = weir_view_open(&tracing->view, spool->bytes, spool->size)
                                     ? weir_harvest_digest_of(tracing->harvest, &tracing->view)
                                     : NULL;
    if (digest && digest->awaits_tracing && !digest->has_no_files &&
        digest->process != WEIR_NOBODY) {
        digest->awaits_tracing = false;
        tracing->digest = digest;
        memset(tracing->names, 0, sizeof tracing->names);
        bool begun = false;
        for (const struct weir_block *block; (block = weir_view_next(&tracing->view));)
            if (block->kind == WEIR_BLOCK_TRACK)
                begun |= read_track(tracing, (const void *)block);
        if (!begun && digest->image.trace_stopped)
            begin_stream(tracing, digest->image.pid);
    }
    weir_view_close(&tracing->view);
}

bool weir_harvest_traces(struct weir_harvest *harvest, struct weir_error *error)
{
    bool wanted = false;
    weir_each (digest, &harvest->digests)
        wanted |= digest->awaits_tracing;
    if (!wanted || !harvest->folder)
        return true;
    char place[PATH_MAX];
    bool on_disk = weir_tracks_folder_find(harvest->folder, place);
    const struct weir_ledger *ledger = harvest->ledger;
    unsigned shift = weir_track_shift(ledger->ticks_per_second);
    struct tracing *tracing = weir_sure(calloc(1, sizeof *tracing));
    tracing->harvest = harvest;
    tracing->origin = ledger->origin >> shift;
    tracing->step_length =
        (uint64_t)(((__uint128_t)1000000000 << (32 + shift)) / (uint64_t)harvest->ticks_per_second);
    const char *folder = weir_harvest_text(harvest, on_disk ? place : harvest->folder->path);
    tracing->writer = weir_writer_trace(harvest->writer, folder, error);
    weir_router_start(&tracing->router, harvest, folder);
    bool done = tracing->writer && weir_store_read(harvest->folder, read_spool, tracing, error);
    done &= weir_router_finish(&tracing->router, error);
    free(tracing);
    return done;
}

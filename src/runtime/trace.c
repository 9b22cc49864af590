/* Chooses the calls to trace, and encodes each into its thread's track. */
#include "runtime/trace.h"

#include "calls.h"
#include "runtime/lock.h"
#include "runtime/names.h"
#include "runtime/trace_file.h"

#include <limits.h>

_Static_assert(WEIR_CALLS <= 1 << WEIR_TRACK_ID_BITS, "an id fits its field");

static struct choice {
    bool is_limited;
    unsigned shift;
    struct weir_lock spelling;
} choice;

void weir_trace_start(const char *job_folder)
{
    const struct weir_settings *settings = &weir_process.settings;
    choice = (struct choice){
        .is_limited = settings->trace_layers.given || settings->trace_paths.given,
        .shift = weir_track_shift(weir_process.clock.ticks_per_second),
    };
    weir_tracks_start(job_folder);
    weir_process.tracing = weir_settings_ask_trace(settings);
}

/* An object of an I/O library is named FILE:OBJECT. */
static bool is_listed(const char *path, const char *list)
{
    for (size_t length; *list == '/'; list += length + (list[length] == ':')) {
        size_t stem = length = strcspn(list, ":");
        while (stem && list[stem - 1] == '/')
            stem--;
        if (strncmp(path, list, stem) == 0 && strchr("/:", path[stem]))
            return true;
    }
    return false;
}

static bool is_chosen_name(struct weir_name *name)
{
    static char path[2 * PATH_MAX];
    if (!weir_name_is(name, WEIR_NAME_TRACED | WEIR_NAME_UNTRACED)) {
        weir_lock_take(&choice.spelling);
        const char *text = !name->parent                              ? name->leaf
                           : weir_name_spell(name, sizeof path, path) ? path
                                                                      : "/";
        bool listed = is_listed(text, weir_process.settings.trace_paths.text);
        weir_lock_release(&choice.spelling);
        __atomic_or_fetch(&name->entry.block.flags, listed ? WEIR_NAME_TRACED : WEIR_NAME_UNTRACED,
                          __ATOMIC_RELAXED);
    }
    return weir_name_is(name, WEIR_NAME_TRACED);
}

__attribute__((noinline)) static bool is_chosen(uint32_t id, const struct weir_name *object)
{
    const struct weir_settings *settings = &weir_process.settings;
    unsigned layer = weir_call_layers[id];
    if (!(settings->trace_layers.number >> layer & 1))
        return false;
    return layer >= WEIR_TRACED_MPI || !settings->trace_paths.given ||
           (object && is_chosen_name((struct weir_name *)object));
}

/* The innermost call that the thread is in. A layer traces a call before it leaves that call. */
WEIR_INLINE uint32_t enclosing_of(const struct weir_thread *thread, uint32_t id)
{
    if (weir_likely(!weir_call_is_enclosed(thread)))
        return CALL_NONE;
    uint32_t mpi = thread->mpi.call == id ? thread->outer.call : thread->mpi.call;
    for (int level = WEIR_LEVEL_MPIIO; !mpi && level-- > 0;)
        if (thread->library_calls[level] && thread->library_calls[level] != id)
            return thread->library_calls[level];
    return mpi;
}

WEIR_INLINE uint8_t *put(uint8_t *at, uint64_t number)
{
    for (; weir_unlikely(number >= 0x80); number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

WEIR_INLINE uint8_t *put_signed(uint8_t *at, uint64_t number)
{
    return put(at, number << 1 ^ (uint64_t)((int64_t)number >> 63));
}

WEIR_INLINE void encode(struct weir_track *track, struct weir_track_context event, uint64_t start,
                        uint64_t end, bool enclosed)
{
    struct weir_track_context *last = &track->state.contexts[enclosed];
    uint8_t *first = track->bytes + (track->length - track->flushed), *at = first;
    int32_t tid = weir_local.thread->tid;
    bool restarts = track->tid != tid;
    track->tid = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (weir_unlikely(restarts)) {
        track->state = (struct weir_track_state){0};
        at = put(put(at, WEIR_TRACK_RESTART), (uint32_t)tid);
    }
    uint8_t *head = at++, flags = enclosed ? WEIR_TRACK_ENCLOSED : 0;
    if (event.call != last->call) {
        flags |= WEIR_TRACK_CALL;
        at = put(at, last->call = event.call);
    }
    if (event.object != last->object) {
        flags |= WEIR_TRACK_OBJECT;
        at = put_signed(at, event.object - last->object);
        last->object = event.object;
    }
    if (event.size != last->size) {
        flags |= WEIR_TRACK_SIZE;
        at = put_signed(at, last->size = event.size);
    }
    if (event.offset != last->offset) {
        flags |= WEIR_TRACK_OFFSET;
        at = put_signed(at, event.offset - last->offset);
    }
    at = put(put_signed(at, start - track->state.end), end - start);
    *head = flags;
    last->offset = weir_track_next_offset((int64_t)event.offset, (int64_t)event.size);
    track->state.end = end;
    __atomic_store_n(&track->length, track->length + (uint64_t)(at - first), __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    track->tid = tid;
}

void weir_trace_record(struct weir_thread *thread, uint64_t start, uint64_t end,
                       const struct weir_name *object, int64_t offset, int64_t size, uint32_t what)
{
    uint32_t id = what >> 2;
    if (weir_unlikely(choice.is_limited) && !is_chosen(id, object))
        return;
    uintptr_t busy = thread->busy;
    if (!busy)
        weir_thread_mark(thread, __builtin_dwarf_cfa());
    struct weir_track *track = thread->track;
    if (weir_unlikely(!track ||
                      track->length - track->flushed > WEIR_TRACK_ROOM - WEIR_TRACK_LONGEST_EVENT))
        track = weir_track_with_room(thread, start);
    if (weir_likely(track)) {
        uint32_t enclosing = enclosing_of(thread, id);
        struct weir_track_context event = {weir_track_call(id, what & 3, enclosing),
                                           (uintptr_t)object, (uint64_t)size, (uint64_t)offset};
        encode(track, event, start >> choice.shift, end >> choice.shift, enclosing);
    }
    if (!busy)
        weir_thread_leave(thread);
}

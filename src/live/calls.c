/* The call that a running process is in, and the words for it. */
#include "live/reading.h"

#include "calls.h"
#include "collect/harvest.h"

#include <unistd.h>

enum { ATTEMPTS = 3 };
enum interest { NONE, ON_PIPE, IN_LIBRARY, ON_FILE, IN_MPI };

static const char *spelling(uint32_t call)
{
    return call && call < WEIR_CALLS ? weir_call_spelling(call) : NULL;
}

/* NULL if the pointer leads to no name. */
static char *text_of(const struct weir_look *look, const void *pointer)
{
    char room[WEIR_LONGEST_NAME];
    const char *text =
        weir_view_spell(&look->view, weir_view_follow(&look->view, pointer, WEIR_BLOCK_NAME), room);
    return text ? weir_sure(strdup(text)) : NULL;
}

/* A call that is given a path has no name until it returns. */
bool weir_live_is_io(const struct weir_look *look, struct weir_activity activity)
{
    const struct weir_name *file = weir_view_follow(&look->view, activity.file, WEIR_BLOCK_NAME);
    return spelling(activity.call) && (file ? !(file->entry.block.flags & WEIR_NAME_NOT_A_FILE)
                                            : !weir_call_moves_data(activity.call));
}

/* Helper threads wait on pipes all their lives, which tells nothing. */
static enum interest interest_of(const struct weir_look *look, const struct weir_thread *thread)
{
    if (thread->mpi.call)
        return IN_MPI;
    if (weir_live_is_io(look, thread->system))
        return ON_FILE;
    if (thread->in_library)
        return IN_LIBRARY;
    return thread->system.call && thread->tid == look->image.pid ? ON_PIPE : NONE;
}

static const struct weir_activity *activity_of(const struct weir_thread *thread)
{
    return thread->mpi.call ? &thread->mpi : &thread->system;
}

static const struct weir_thread *most_telling(const struct weir_look *look)
{
    const struct weir_thread *best = NULL;
    enum interest most = NONE;
    weir_each (thread, &look->threads) {
        enum interest interest = interest_of(look, *thread);
        if (interest > most ||
            (best && interest == most && activity_of(*thread)->since < activity_of(best)->since)) {
            best = *thread;
            most = interest;
        }
    }
    return best;
}

/* Its name, or else where it came from. */
static char *communicator_of(const struct weir_look *look, const struct weir_name *name)
{
    char *origin = NULL, *text = NULL;
    weir_each (cell, &look->comms) {
        if ((*cell)->name != name)
            continue;
        text = text ? text : text_of(look, (void *)(*cell)->slots[CELL_COMM_NAME]);
        origin = origin ? origin : text_of(look, (void *)(*cell)->slots[CELL_COMM_ORIGIN]);
    }
    if (!text)
        text = origin ? weir_live_text("a communicator from %s", origin) : text_of(look, name);
    free(origin);
    return text;
}

/* Another user's spool may not have this process open files. */
static char *site_of(const struct weir_look *look, const struct weir_cell *cell)
{
    if (!cell || cell->block.module != WEIR_SITE || look->job->owner != geteuid())
        return NULL;
    char *object = text_of(look, (void *)cell->slots[CELL_SITE_OBJECT]), text[PATH_MAX];
    if (!object)
        return NULL;
    uint64_t offset = (uint64_t)cell->slots[CELL_SITE_OFFSET];
    struct weir_place place = weir_symbols_find(&look->job->symbols, object, offset);
    weir_place_spell(&place, offset, text, sizeof text);
    free(object);
    return weir_sure(strdup(text));
}

static void read_mpi(struct weir_look *look, const struct weir_thread *thread)
{
    struct weir_live_call *call = &look->process->call;
    weir_awaits_read(&look->view, &look->image, &look->process->memberships, thread, &call->awaits);
    call->file = call->file ? call->file : text_of(look, call->awaits.file);
    const struct weir_name *comm = call->awaits.count ? call->awaits.items->in.seat.name : NULL;
    weir_each (awaited, &call->awaits)
        comm = awaited->in.seat.name == comm ? comm : NULL;
    call->communicator = comm ? communicator_of(look, comm) : NULL;
    /* Only for a long call, since the first look-up reads the program's debugging information. */
    if (call->seconds >= WEIR_LONG_WAIT)
        call->site =
            site_of(look, weir_view_follow(&look->view, thread->mpi_site, WEIR_BLOCK_CELL));
}

/* Returns whether the thread stayed in one call meanwhile. */
static bool read_thread(struct weir_look *look, const struct weir_thread *thread)
{
    struct weir_live_call *call = &look->process->call;
    const struct weir_activity *place = activity_of(thread), activity = *place;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    const char *library = spelling(thread->library_calls[WEIR_LEVEL_NETCDF]);
    library = library ? library : spelling(thread->library_calls[WEIR_LEVEL_LIBRARY]);
    if (!spelling(activity.call)) {
        *call = (struct weir_live_call){.function = library, .seconds = WEIR_UNKNOWN};
        return true;
    }
    uint64_t now = look->job->now;
    *call = (struct weir_live_call){
        .function = spelling(activity.call),
        .within = library,
        .seconds = (double)(now > activity.since ? now - activity.since : 0) /
                   (double)look->job->folder.ledger.ticks_per_second,
        .file = text_of(look, activity.file),
    };
    if (place == &thread->mpi)
        read_mpi(look, thread);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return place->call == activity.call && place->since == activity.since;
}

/* Of calls that are too brief to be read whole, only the function is kept. */
void weir_live_read_call(struct weir_look *look)
{
    struct weir_live_call *call = &look->process->call;
    const struct weir_thread *thread;
    weir_live_call_clear(call);
    for (int attempt = 0; attempt < ATTEMPTS && (thread = most_telling(look)); attempt++) {
        if (read_thread(look, thread))
            return;
        const char *function = call->function;
        weir_live_call_clear(call);
        call->function = function;
    }
}

void weir_live_call_clear(struct weir_live_call *call)
{
    free(call->file);
    free(call->site);
    free(call->communicator);
    free(call->awaits.items);
    *call = (struct weir_live_call){0};
}

/* The tag that all of the call's messages have, or a negative number. */
static int32_t tag_of(const struct weir_awaits *awaits)
{
    int32_t tag = awaits->count ? awaits->items->tag : -1;
    weir_each (awaited, awaits)
        if (awaited->way > WEIR_FROM || awaited->tag != tag)
            return -1;
    return tag;
}

char *weir_live_call_spell(const struct weir_live_call *call)
{
    char *text;
    size_t size;
    FILE *out = weir_sure(open_memstream(&text, &size));
    struct weir_awaits_text peers = weir_awaits_spell(&call->awaits);
    fprintf(out, "%s%s%s", call->function ? call->function : "", *peers.text ? " " : "",
            peers.text);
    if (tag_of(&call->awaits) >= 0)
        fprintf(out, ", tag %d", tag_of(&call->awaits));
    if (call->communicator && strcmp(call->communicator, "MPI_COMM_WORLD") != 0)
        fprintf(out, "%s on %s", *peers.text ? "," : "", call->communicator);
    if (call->file)
        fprintf(out, " on %s", call->file);
    if (call->within)
        fprintf(out, ", for %s", call->within);
    return weir_sure(fclose(out) == 0 ? text : NULL);
}

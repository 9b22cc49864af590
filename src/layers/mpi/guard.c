/* Decides whose a call is, from where it comes. */
#include "layers/mpi/guard.h"

#include "layers/mpi/binding.h"
#include "runtime/code.h"

bool weir_guard_has_bindings;

static bool is_mpi(uint32_t id)
{
    return strncasecmp(weir_call_spelling(id), "MPI_", strlen("MPI_")) == 0;
}

static bool is_library(const struct weir_code *code, const char *name)
{
    static const char *const parts[] = {"mca_", "libmca_", "liboshmem."};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strncmp(name, parts[i], strlen(parts[i])) == 0)
            return true;
    return weir_code_holds(code, weir_real(CALL_PMPI_Comm_rank)) ||
           weir_code_holds(code, is_library);
}

static void classify(struct weir_thread *thread, struct weir_site *site)
{
    struct weir_thread *entered = weir_thread_enter(&site);
    const struct weir_code *code = entered == thread ? weir_code_at(thread, site->caller) : NULL;
    const char *name = code ? strrchr(code->file->leaf, '/') + 1 : "";
    if ((is_mpi(site->id) && !weir_mpi_is_known()) || (code && is_library(code, name)))
        site->kind = WEIR_SITE_BENEATH;
    else if (weir_is_binding(name))
        site->kind = WEIR_SITE_RELAY;
    else if (entered == thread && !weir_site_open(thread, site))
        weir_thread_lose_call();
    if (site->kind == WEIR_SITE_RELAY)
        weir_guard_has_bindings = true;
    if (entered)
        weir_thread_leave(entered);
}

struct weir_site *weir_guard_site_at(struct weir_thread *thread, uint32_t id, const void *caller)
{
    struct weir_site *site = weir_site_at(thread, id, caller);
    if (!site)
        weir_thread_lose_call();
    else if (site->kind == WEIR_SITE_NEW)
        classify(thread, site);
    return site;
}

/* Unwinding takes microseconds, so the place on the stack that it found is tried first. */
static struct weir_site *follow(struct weir_thread *thread, struct weir_site *relay,
                                const struct weir_call *call)
{
    if (weir_likely(relay->relay)) {
        const void *caller = weir_binding_caller(call, relay->relay);
        struct weir_site *site = *weir_site_place(thread, caller);
        if (weir_unlikely(!site || site->caller != caller || site->id != call->id))
            site = weir_site_known(thread, call->id, caller);
        if (weir_likely(site && site->kind == WEIR_SITE_PROGRAM))
            return site;
    }
    struct weir_origin origin = weir_binding_trace(thread, call);
    relay->relay = origin.distance;
    if (origin.is_helper)
        relay->kind = WEIR_SITE_BENEATH;
    return origin.is_helper ? NULL : weir_guard_site_at(thread, call->id, origin.caller);
}

/* The same call again, by its other name: PMPI_ after MPI_, or C after Fortran. */
static bool is_passed_on(uint32_t outer, uint32_t id)
{
    return id != outer && weir_call_spelling(id) == weir_call_spelling(outer);
}

/* A call beneath another has its event lower on the stack; any other ends a guard that was jumped
 * out of. Beneath, only a callback of the program's counts: not a tool, which uses the PMPI_ names.
 */
struct weir_site *weir_guard_find_site(struct weir_thread *thread, const struct weir_call *call)
{
    bool nested = thread->mpi.call && (uintptr_t)call < thread->mpi_frame;
    if (nested && (thread->outer.call || is_passed_on(thread->mpi.call, call->id)))
        return NULL;
    struct weir_site *site = weir_guard_site_at(thread, call->id, call->caller);
    if (site && site->kind == WEIR_SITE_RELAY)
        site = follow(thread, site, call);
    else if (nested && strchr("Pp", *weir_call_name(call->id)))
        return NULL;
    if (!site || site->kind != WEIR_SITE_PROGRAM)
        return NULL;
    thread->outer = nested ? thread->mpi : (struct weir_activity){0};
    thread->outer_frame = thread->mpi_frame;
    thread->outer_site = thread->mpi_site;
    thread->called_back = nested ? weir_now() : thread->called_back;
    return site;
}

bool weir_plain_begin(struct weir_plain *event)
{
    return weir_guard_begin(&event->call);
}

void weir_mpi_returned(struct weir_plain *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_likely(thread))
        weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

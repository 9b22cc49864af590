/* Unwinds with libgcc, which the runtimes of Fortran and C++ have loaded already. */
#include "layers/mpi/binding.h"

#include "runtime/code.h"
#include "runtime/symbols.h"

#include <dlfcn.h>
#include <unwind.h>

/* No stack ends nearer than this above a call of the program's. */
enum { FARTHEST = 2048 };

struct walk {
    struct weir_thread *thread;
    const struct weir_call *call;
    uintptr_t (*get_address)(struct _Unwind_Context *), (*get_frame)(struct _Unwind_Context *);
    const void *entry; /* in the outermost function of the binding */
    struct weir_origin origin;
};

bool weir_is_binding(const char *name)
{
    static const char *const stems[] = {"libmpi_mpifh", "libmpi_usempi", "libmpifort",
                                        "libmpichfort", "libmpi_cxx",    "libmpicxx",
                                        "libmpichcxx"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (strncmp(name, stems[i], strlen(stems[i])) == 0)
            return true;
    return false;
}

/* The callee keeps its return address somewhere in its frame, which ends at `top`. */
static size_t distance_to(const struct weir_call *call, const void *address, void *const *top)
{
    for (void *const *place = top - 1; (const char *)place > (const char *)call; place--)
        if (*place == address)
            return (const char *)place - (const char *)call < FARTHEST
                       ? (size_t)((const char *)place - (const char *)call)
                       : 0;
    return 0;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *argument)
{
    struct walk *walk = argument;
    const void *address = (void *)walk->get_address(context);
    if (!walk->entry && address != walk->call->caller)
        return _URC_NO_REASON;
    const struct weir_code *code = weir_code_at(walk->thread, address);
    if (code && weir_is_binding(strrchr(code->file->leaf, '/') + 1)) {
        walk->entry = address;
        return _URC_NO_REASON;
    }
    walk->origin.caller = address;
    walk->origin.distance = distance_to(walk->call, address, (void *)walk->get_frame(context));
    return _URC_END_OF_STACK;
}

/* The part of a name that tells the function: "Send" of PMPI_Send_c, or of mpi_send_f08ts_large_.
 */
static size_t stem_of(const char **name)
{
    static const char *const endings[] = {"_",  "_",     "_large", "_f08ts", "_f08",
                                          "_f", "_cptr", "_c",     "_x"};
    *name += strchr("pPoO", **name) != NULL;
    /* MPICH's mpi_f08 has PMPIR_ for PMPI_. */
    if (strncasecmp(*name, "mpi_", strlen("mpi_")) != 0 &&
        strncasecmp(*name, "mpir_", strlen("mpir_")) != 0)
        return 0;
    *name = strchr(*name, '_');
    size_t length = strlen(*name);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        size_t size = strlen(endings[i]);
        if (length > size && strncasecmp(*name + length - size, endings[i], size) == 0)
            length -= size;
    }
    return length;
}

static bool serves_another(const void *entry, uint32_t id)
{
    int (*describe)(const void *, Dl_info *) = weir_symbol_next("dladdr", NULL);
    Dl_info info = {0};
    if (!describe || !describe((const char *)entry - 1, &info) || !info.dli_sname)
        return false;
    const char *theirs = info.dli_sname, *ours = weir_call_name(id);
    size_t length = stem_of(&theirs);
    return length && (length != stem_of(&ours) || strncasecmp(theirs, ours, length) != 0);
}

struct weir_origin weir_binding_trace(struct weir_thread *thread, const struct weir_call *call)
{
    static _Unwind_Reason_Code (*unwind)(_Unwind_Trace_Fn, void *);
    static void *get_address, *get_frame;
    if (!__atomic_load_n(&unwind, __ATOMIC_ACQUIRE)) {
        get_address = weir_symbol_next("_Unwind_GetIP", NULL);
        get_frame = weir_symbol_next("_Unwind_GetCFA", NULL);
        __atomic_store_n(&unwind, weir_symbol_next("_Unwind_Backtrace", NULL), __ATOMIC_RELEASE);
    }
    struct walk walk = {weir_thread_enter(&thread), call, get_address, get_frame, NULL, {0}};
    if (!walk.thread)
        return walk.origin;
    if (unwind && get_address && get_frame)
        unwind(visit, &walk);
    weir_thread_leave(walk.thread);
    walk.origin.is_helper = walk.entry && serves_another(walk.entry, call->id);
    return walk.origin;
}

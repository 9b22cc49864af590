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
    uintptr_t (*get_register)(struct _Unwind_Context *, int);
    const void *entry;      /* in the outermost function of the binding */
    uintptr_t frame_record; /* that function's, on AArch64 */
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

/* Where the binding's outermost frame keeps its return address. A search for the value would not
 * do: on AArch64 the loader leaves a copy at the frame's top, which later calls do not renew. */
static const void *return_place(const struct walk *walk, struct _Unwind_Context *caller)
{
#if defined(__x86_64__)
    return (void *const *)walk->get_frame(caller) - 1;
#else
    uintptr_t place = walk->frame_record + sizeof(void *);
    return place < walk->get_frame(caller) ? (const void *)place : NULL;
#endif
}

static size_t distance_to(const struct weir_call *call, const void *address, const void *place)
{
    size_t distance = (uintptr_t)place - (uintptr_t)call;
    return distance < FARTHEST && weir_binding_caller(call, distance) == address ? distance : 0;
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
#if defined(__aarch64__)
        enum { FRAME_POINTER = 29 };
        walk->frame_record = walk->get_register(context, FRAME_POINTER);
#endif
        return _URC_NO_REASON;
    }
    walk->origin.caller = address;
    walk->origin.distance = distance_to(walk->call, address, return_place(walk, context));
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
    static void *get_address, *get_frame, *get_register;
    if (!__atomic_load_n(&unwind, __ATOMIC_ACQUIRE)) {
        get_address = weir_symbol_next("_Unwind_GetIP", NULL);
        get_frame = weir_symbol_next("_Unwind_GetCFA", NULL);
        get_register = weir_symbol_next("_Unwind_GetGR", NULL);
        __atomic_store_n(&unwind, weir_symbol_next("_Unwind_Backtrace", NULL), __ATOMIC_RELEASE);
    }
    struct walk walk = {.thread = weir_thread_enter(&thread),
                        .call = call,
                        .get_address = get_address,
                        .get_frame = get_frame,
                        .get_register = get_register};
    if (!walk.thread)
        return walk.origin;
    if (unwind && get_address && get_frame && get_register)
        unwind(visit, &walk);
    weir_thread_leave(walk.thread);
    walk.origin.is_helper = walk.entry && serves_another(walk.entry, call->id);
    return walk.origin;
}

/* Follows the loader's rule: the first copy in the global scope that has the right symbol versions,
 * or else the one among the caller's own dependencies. Nothing here is in the spool, since calls
 * must be forwarded even when nothing is counted. */
#include "layers/library/instance.h"

#include "runtime/elf.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

enum { MOST_INSTANCES = 16, MOST_CLIENTS = 256 };

/* A function of each family that Weir does not wrap. */
static const char *const marks[] = {"H5get_libversion", "nc_inq_libvers", "ncmpi_inq_libvers"};

struct client {
    uintptr_t start, end;
    enum weir_family family;
    bool is_vacant;                 /* its code has been unloaded */
    struct weir_instance *instance; /* set last; the range and family never change after */
};

static struct weir_instance instances[MOST_INSTANCES], missing;
static struct client clients[MOST_CLIENTS];
static unsigned client_count;
static __thread struct weir_instance *latest[sizeof marks / sizeof *marks];

struct search {
    const void *address;
    struct client *client;
    const char *path;
};

static int find_segment(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    for (const Elf64_Phdr *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (uintptr_t)search->address - start < segment->p_memsz) {
            search->client->start = start;
            search->client->end = start + segment->p_memsz;
            search->path = info->dlpi_name;
            return 1;
        }
    }
    return 0;
}

/* Before glibc 2.34 these are in libdl, which a program with private libraries has loaded. */
static void *search_loaded(const char *path, const char *name)
{
    void *(*open_object)(const char *, int) = weir_symbol_next("dlopen", NULL);
    void *(*look_up)(void *, const char *) = weir_symbol_next("dlsym", NULL);
    int (*close_object)(void *) = weir_symbol_next("dlclose", NULL);
    char *(*last_error)(void) = weir_symbol_next("dlerror", NULL);
    void *handle = open_object ? open_object(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *address = handle ? look_up(handle, name) : NULL;
    if (handle)
        close_object(handle);
    if (open_object && !address)
        last_error();
    return address;
}

static struct weir_instance *instance_at(const void *address)
{
    const struct link_map *object = address ? weir_object_holding(address) : NULL;
    for (struct weir_instance *each = instances; object && each < instances + MOST_INSTANCES;
         each++)
        if (__sync_bool_compare_and_swap(&each->object, NULL, object) || each->object == object)
            return each;
    return NULL;
}

static struct weir_instance *choose(enum weir_family family, const char *path)
{
    const char *mark = marks[family];
    struct weir_instance *global = instance_at(search_loaded(NULL, mark));
    struct weir_instance *own = path && *path ? instance_at(search_loaded(path, mark)) : NULL;
    if (!own || !global)
        return own ? own : global;
    return weir_elf_find(global->object, mark, weir_elf_version(own->object, mark)) ? global : own;
}

WEIR_INLINE struct client *end_of_clients(void)
{
    unsigned count = __atomic_load_n(&client_count, __ATOMIC_RELAXED);
    return clients + (count < MOST_CLIENTS ? count : MOST_CLIENTS);
}

/* A plug-in that is loaded again and again takes one place. NULL if there is none left. */
static struct client *place_for(struct client found)
{
    for (struct client *client = clients, *end = end_of_clients(); client < end; client++)
        if (__atomic_load_n(&client->is_vacant, __ATOMIC_ACQUIRE) && client->start == found.start &&
            client->end == found.end && client->family == found.family &&
            __sync_bool_compare_and_swap(&client->is_vacant, true, false))
            return client;
    if (end_of_clients() == clients + MOST_CLIENTS)
        return NULL;
    unsigned count = __atomic_fetch_add(&client_count, 1, __ATOMIC_RELAXED);
    return count < MOST_CLIENTS ? memcpy(&clients[count], &found, sizeof found) : NULL;
}

static __attribute__((noinline)) struct weir_instance *
instance_for_new_client(enum weir_family family, const void *caller)
{
    struct client found = {.family = family};
    int saved = errno;
    struct search search = {caller, &found, NULL};
    dl_iterate_phdr(find_segment, &search);
    struct weir_instance *instance = choose(family, search.path);
    struct client *client = instance && search.path ? place_for(found) : NULL;
    if (client)
        __atomic_store_n(&client->instance, instance, __ATOMIC_RELEASE);
    /* After a tail call, the return address is in code that may have no copy of its own. */
    instance = instance         ? instance
               : latest[family] ? latest[family]
                                : instance_at(weir_symbol_next(marks[family], NULL));
    errno = saved;
    return instance ? latest[family] = instance : &missing;
}

struct weir_instance *weir_instance_of(enum weir_family family, const void *caller)
{
    for (struct client *client = clients, *end = end_of_clients(); client < end; client++) {
        struct weir_instance *instance = __atomic_load_n(&client->instance, __ATOMIC_ACQUIRE);
        if (instance && client->family == family &&
            (uintptr_t)caller - client->start < client->end - client->start)
            return latest[family] = instance;
    }
    return instance_for_new_client(family, caller);
}

void weir_instance_unloaded(struct weir_unload *event, intptr_t result)
{
    (void)event, (void)result;
    for (struct client *client = clients, *end = end_of_clients(); client < end; client++) {
        struct weir_instance *instance = __atomic_load_n(&client->instance, __ATOMIC_ACQUIRE);
        if (!instance)
            continue;
        struct client now = {0};
        dl_iterate_phdr(find_segment, &(struct search){(void *)client->start, &now, NULL});
        if ((now.start != client->start || now.end != client->end) &&
            __sync_bool_compare_and_swap(&client->instance, instance, NULL))
            __atomic_store_n(&client->is_vacant, true, __ATOMIC_RELEASE);
    }
}

void *weir_instance_symbol(const struct weir_instance *instance, const char *name)
{
    return instance->object ? weir_elf_find(instance->object, name, NULL) : NULL;
}

/* Another tool that was preloaded comes before the library, unless it is itself another copy. */
void *weir_instance_resolve(struct weir_instance *instance, enum weir_call_id id)
{
    void *real = weir_instance_symbol(instance, weir_call_name(id));
    /* A copy that was linked into some library may have lost the function that marks it. */
    void *next = real || !instance->object ? weir_symbol_next(weir_call_name(id), NULL) : NULL;
    const struct link_map *holder = next != real ? weir_object_holding(next) : NULL;
    bool is_copy = false;
    for (size_t i = 0; holder && i < sizeof marks / sizeof *marks; i++)
        is_copy |= weir_elf_find(holder, marks[i], NULL) != NULL;
    real = holder && !is_copy ? next : real ? real : (void *)weir_real_missing;
    __atomic_store_n(&instance->reals[id], real, __ATOMIC_RELAXED);
    return real;
}

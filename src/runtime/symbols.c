/* Searches the loader's list of objects. dlsym will not do: it may allocate or lock, it frees the
 * text that dlerror has just given the program, and it cannot see libraries loaded privately. */
#include "runtime/symbols.h"

#include "runtime/elf.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>

/* Weak, so that the loader does not become a listed dependency. */
#pragma weak _r_debug

struct search {
    const char *name, *version;
    const struct link_map *object; /* the next to look in, or the one that has it */
    void *address;
};

void *weir_reals[WEIR_CALLS];

static const struct link_map *weir_itself(void)
{
    const struct link_map *object = _r_debug.r_map;
    while (object && object->l_ld != _DYNAMIC)
        object = object->l_next;
    return object;
}

static const struct link_map *after_weir(void)
{
    const struct link_map *object = weir_itself();
    return object ? object->l_next : NULL;
}

const char *weir_own_path(void)
{
    const struct link_map *object = weir_itself();
    return object ? object->l_name : "";
}

static bool is_libc(const struct link_map *object)
{
    const char *slash = strrchr(object->l_name, '/');
    return slash && strcmp(slash, "/libc.so.6") == 0;
}

/* Objects up to libc were there from the start and never go, so this needs no lock. */
static void search_to_libc(struct search *search)
{
    while (search->object) {
        const struct link_map *object = search->object;
        if ((search->address = weir_elf_find(object, search->name, search->version)))
            return;
        search->object = object->l_next;
        if (is_libc(object))
            return;
    }
}

/* Called by dl_iterate_phdr, for the sake of the lock that it holds. */
static int search_rest(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)info, (void)size;
    struct search *search = argument;
    while (search->object && !search->address)
        search_to_libc(search);
    return 1;
}

/* Keeps an object loaded for good, since we hold an address in it. */
static void pin(const struct link_map *object)
{
    static const struct link_map *latest;
    struct search loader = {.name = "dlopen", .object = after_weir()};
    if (__atomic_exchange_n(&latest, object, __ATOMIC_RELAXED) == object)
        return;
    dl_iterate_phdr(search_rest, &loader);
    void *(*load)(const char *, int) = loader.address;
    if (load)
        load(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static void *find(struct search search)
{
    search_to_libc(&search);
    if (search.address)
        return search.address;
    int saved = errno;
    dl_iterate_phdr(search_rest, &search);
    if (search.address)
        pin(search.object);
    errno = saved;
    return search.address;
}

void *weir_symbol_next(const char *name, const char *version)
{
    return find((struct search){.name = name, .version = version, .object = after_weir()});
}

bool weir_symbol_exists(const char *name)
{
    struct search search = {.name = name, .object = after_weir()};
    dl_iterate_phdr(search_rest, &search);
    return search.address;
}

void *weir_symbol_first(const char *name)
{
    return find((struct search){.name = name, .object = _r_debug.r_map});
}

const struct link_map *weir_object_holding(const void *address)
{
    int (*describe)(const void *, Dl_info *, void **, int) = weir_symbol_next("dladdr1", NULL);
    Dl_info info;
    void *object = NULL;
    if (describe && describe(address, &info, &object, RTLD_DL_LINKMAP))
        pin(object);
    return object;
}

long weir_real_missing(void)
{
    errno = ENOSYS;
    return -1;
}

void *weir_real_resolve(enum weir_call_id id)
{
    const char *version = weir_call_version(id);
    void *real = weir_symbol_next(weir_call_name(id), *version ? version : NULL);
    __atomic_store_n(&weir_reals[id], real, __ATOMIC_RELAXED);
    return real ? real : (void *)weir_real_missing;
}

void *weir_real_wide(enum weir_call_id id, enum weir_call_id classic, int64_t count)
{
    void *real = weir_real(id);
    return real == (void *)weir_real_missing && (uint64_t)count <= INT_MAX ? weir_real(classic)
                                                                           : real;
}

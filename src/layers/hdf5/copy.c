/* Finds a copy's functions and keeps its ids. Entries are reused and never unlinked, so the chains
 * need no lock. */
#include "layers/hdf5/copy.h"

#include "runtime/table.h"

#include <errno.h>

enum { BEING_FILLED = -1 };

/* Before 1.10 an id has 32 bits. */
static bool has_known_version(const struct weir_instance *instance)
{
    int (*get)(unsigned *, unsigned *, unsigned *) =
        weir_instance_symbol(instance, "H5get_libversion");
    unsigned major = 0, minor = 0, release = 0;
    return get && get(&major, &minor, &release) >= 0 &&
           (major == 2 || (major == 1 && minor >= 10 && minor <= 14));
}

struct weir_hdf5_copy *weir_hdf5_copy_find(struct weir_instance *instance)
{
    struct weir_hdf5_copy *copy =
        weir_handle_get(WEIR_HANDLE_HDF5_COPY, (uintptr_t)instance, sizeof *copy);
    if (!copy) {
        weir_thread_lose_call();
        return NULL;
    }
    int saved = errno;
    bool is_known = has_known_version(instance);
#define FIND(result, name, ...) copy->name = weir_instance_symbol(instance, #name);
#define NEED(result, name, ...) is_known &= copy->name != NULL;
    WEIR_HDF5_QUESTIONS(FIND)
    WEIR_HDF5_OPTIONAL_QUESTIONS(FIND)
    WEIR_HDF5_QUESTIONS(NEED)
    instance->state = is_known ? copy : NULL;
    __atomic_store_n(&instance->stamp, weir_life.stamp, __ATOMIC_RELEASE);
    errno = saved;
    return instance->state;
}

/* A reporter must be read and put back by the version of the interface that set it. */
struct weir_hdf5_hush weir_hdf5_hush(const struct weir_hdf5_copy *copy)
{
    struct weir_hdf5_hush hush = {.is_version_2 = true, .error_number = errno};
    copy->H5Eauto_is_v2(WEIR_H5E_DEFAULT, &hush.is_version_2);
    if (hush.is_version_2)
        copy->H5Eget_auto2(WEIR_H5E_DEFAULT, &hush.report, &hush.argument);
    else
        copy->H5Eget_auto1(&hush.report, &hush.argument);
    if (hush.report && hush.is_version_2)
        copy->H5Eset_auto2(WEIR_H5E_DEFAULT, NULL, NULL);
    else if (hush.report)
        copy->H5Eset_auto1(NULL, NULL);
    return hush;
}

void weir_hdf5_unhush(const struct weir_hdf5_copy *copy, struct weir_hdf5_hush hush)
{
    copy->H5Eclear2(WEIR_H5E_DEFAULT);
    if (hush.report && hush.is_version_2)
        copy->H5Eset_auto2(WEIR_H5E_DEFAULT, hush.report, hush.argument);
    else if (hush.report)
        copy->H5Eset_auto1(hush.report, hush.argument);
    errno = hush.error_number;
}

/* Closing a file may close its objects too, so an entry that looks taken may be free. Only the
 * first few are asked about, to keep opens quick among very many ids. */
static struct weir_hdf5_entry *claim(struct weir_hdf5_copy *copy, struct weir_hdf5_entry **chain)
{
    int doubts = 4;
    struct weir_hdf5_entry *entry = __atomic_load_n(chain, __ATOMIC_ACQUIRE);
    for (; entry; entry = entry->next) {
        weir_hid held = __atomic_load_n(&entry->id, __ATOMIC_RELAXED);
        if ((held == 0 || (held > 0 && doubts-- > 0 && copy->H5Iis_valid(held) == 0)) &&
            __sync_bool_compare_and_swap(&entry->id, held, BEING_FILLED))
            return entry;
    }
    if (!(entry = weir_spool_take(sizeof *entry, WEIR_NEED_TOTALS)))
        return NULL;
    entry->id = BEING_FILLED;
    weir_spool_publish(&entry->block, WEIR_BLOCK_HANDLE);
    do
        entry->next = __atomic_load_n(chain, __ATOMIC_ACQUIRE);
    while (!__sync_bool_compare_and_swap(chain, entry->next, entry));
    return entry;
}

struct weir_hdf5_entry *weir_hdf5_remember(struct weir_hdf5_copy *copy, weir_hid id,
                                           const struct weir_hdf5_object *object)
{
    struct weir_hdf5_entry *entry = weir_hdf5_find(copy, id);
    if (!entry && !(entry = claim(copy, weir_hdf5_chain(copy, id))))
        return NULL;
    entry->object = *object;
    __atomic_store_n(&entry->id, id, __ATOMIC_RELEASE);
    return entry;
}

void weir_hdf5_forget(struct weir_hdf5_copy *copy, weir_hid id)
{
    for (struct weir_hdf5_entry *entry; (entry = weir_hdf5_find(copy, id));)
        __sync_bool_compare_and_swap(&entry->id, id, 0);
}

void weir_hdf5_forget_all(struct weir_instance *instance)
{
    struct weir_hdf5_copy *copy = weir_handle_find(WEIR_HANDLE_HDF5_COPY, (uintptr_t)instance);
    for (int i = 0; copy && i < WEIR_HDF5_CHAINS; i++)
        for (struct weir_hdf5_entry *entry = copy->chains[i]; entry; entry = entry->next)
            __atomic_store_n(&entry->id, 0, __ATOMIC_RELAXED);
}

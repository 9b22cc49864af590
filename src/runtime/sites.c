/* Makes sites. The collector turns their addresses into functions and lines. */
#include "runtime/sites.h"

#include "calls.h"
#include "runtime/code.h"
#include "runtime/names.h"
#include "runtime/table.h"

static uint64_t key_of(const struct weir_thread *thread, uint32_t id, const void *caller)
{
    return weir_hash_word((uintptr_t)thread * WEIR_CALLS + id) ^ (uintptr_t)caller;
}

struct weir_site *weir_site_known(struct weir_thread *thread, uint32_t id, const void *caller)
{
    return weir_handle_find(WEIR_HANDLE_SITE, key_of(thread, id, caller));
}

struct weir_site *weir_site_search(struct weir_thread *thread, uint32_t id, const void *caller)
{
    struct weir_site *site =
        weir_handle_get(WEIR_HANDLE_SITE, key_of(thread, id, caller), sizeof *site);
    if (!site)
        return NULL;
    site->caller = caller;
    site->id = id;
    return *weir_site_place(thread, caller) = site;
}

bool weir_site_open(struct weir_thread *thread, struct weir_site *site)
{
    struct weir_name *function = weir_name_label(weir_call_spelling(site->id), WEIR_NEED_TOTALS);
    if (!function || !(site->cell = weir_cell_make(thread, function, WEIR_SITE)))
        return false;
    site->kind = WEIR_SITE_PROGRAM;
    weir_cell_refer(site->cell, CELL_SITE_FUNCTION, function);
    const struct weir_code *code = weir_code_at(thread, site->caller);
    if (code) {
        site->cell->slots[CELL_SITE_OFFSET] =
            (int64_t)((uintptr_t)site->caller - code->start + code->offset);
        weir_cell_refer(site->cell, CELL_SITE_OBJECT, code->file);
    }
    return true;
}

void weir_site_count_open(struct weir_thread *thread, const struct weir_call *call,
                          struct weir_name *file)
{
    if (thread->mpi.call || weir_process.mpi_starting || weir_name_is(file, WEIR_NAME_FOR_MPI))
        return;
    struct weir_site *site = weir_site_at(thread, call->id, call->caller);
    if (weir_unlikely(!site || !site->cell)) {
        /* Nearly every program reads some system file, and a first site takes a look at /proc. */
        if (!site || weir_name_is(file, WEIR_NAME_SYSTEM) || !weir_site_open(thread, site))
            return;
        weir_cell_refer(site->cell, CELL_SITE_OPENED, file);
    }
    weir_site_count_call(site->cell, call);
}

/* Counts PnetCDF's accesses. A nonblocking one is counted when it is posted. */
#include "layers/pnetcdf/pnetcdf.h"

static int64_t listed_bytes(const struct weir_nc_access *event)
{
    const int64_t *const *counts = event->count;
    uint64_t bytes = 0;
    for (int i = 0; i < event->number; i++)
        bytes += (uint64_t)weir_nc_bytes(event->variable, counts ? counts[i] : NULL);
    return (int64_t)bytes;
}

static int64_t described_bytes(weir_handle file_type)
{
    int64_t bytes;
    bool has_size = weir_mpi_is_known() && !weir_mpi_is(file_type, WEIR_MPI_DATATYPE_NULL) &&
                    weir_mpi_ask(Type_size_x, file_type, &bytes) && bytes >= 0;
    return has_size ? bytes : 0;
}

/* With no items, PnetCDF may not have looked at the other arguments. Without a type, it is their
 * number that it ignores. */
WEIR_INLINE bool is_empty(const struct weir_nc_access *event)
{
    return event->item_type && event->items == 0 && weir_mpi_is_known() &&
           !weir_mpi_is(event->item_type, WEIR_MPI_DATATYPE_NULL);
}

static void count(struct weir_thread *thread, const struct weir_nc_access *event)
{
    static const int first_forms[][WEIR_DIRECTIONS] = {
        [WEIR_NC_INDEPENDENT] = {CELL_PNETCDF_VAR_GET_VAR, CELL_PNETCDF_VAR_PUT_VAR},
        [WEIR_NC_COLLECTIVE] = {CELL_PNETCDF_VAR_GET_VAR, CELL_PNETCDF_VAR_PUT_VAR},
        [WEIR_NC_NONBLOCKING] = {CELL_PNETCDF_VAR_IGET_VAR, CELL_PNETCDF_VAR_IPUT_VAR},
        [WEIR_NC_BUFFERED] = {CELL_PNETCDF_VAR_IGET_VAR, CELL_PNETCDF_VAR_BPUT_VAR},
    };
    static const int reads[] = {CELL_PNETCDF_VAR_INDEP_READS, CELL_PNETCDF_VAR_COLL_READS,
                                CELL_PNETCDF_VAR_NB_READS, CELL_PNETCDF_VAR_NB_READS};
    struct weir_slab slab = {0};
    if (weir_unlikely(is_empty(event)))
        slab.size = 0;
    else if (event->form == WEIR_NC_VARN)
        slab.size = listed_bytes(event);
    else if (event->form == WEIR_NC_VARD)
        slab.size = described_bytes(event->file_type);
    else
        weir_nc_measure(event, &slab);
    struct weir_cell *cell = weir_nc_count(thread, WEIR_LEVEL_LIBRARY, event, &slab);
    if (weir_unlikely(!cell))
        return;
    cell->slots[reads[event->manner] + event->direction]++;
    cell->slots[first_forms[event->manner][event->direction] + event->form]++;
    if (event->manner >= WEIR_NC_NONBLOCKING)
        weir_pnetcdf_posted(event->variable, event->direction, event->request);
    else
        weir_nc_file_catch_up(thread, event->variable->file, event->id);
}

void weir_pnetcdf_access(struct weir_nc_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_LIBRARY);
    if (weir_unlikely(!thread))
        return;
    if (weir_nc_access_succeeded(thread, event, result))
        count(thread, event);
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_DATA);
}

bool weir_pnetcdf_many_begin(struct weir_pnetcdf_many *event)
{
    struct weir_thread *thread = weir_library_admit(&event->call, WEIR_LEVEL_LIBRARY);
    if (!thread)
        return false;
    struct weir_nc_target target = WEIR_NC_TARGET(event, WEIR_LEVEL_LIBRARY);
    const struct weir_nc_file *file = weir_nc_file_of(&target);
    bool has_one = file && event->number > 0 && event->varids;
    for (int i = 1; has_one && i < event->number; i++)
        has_one = event->varids[i] == *event->varids;
    const struct weir_nc_variable *one =
        has_one ? weir_nc_variable_of(&target, *event->varids) : NULL;
    weir_library_start(thread, &event->call, WEIR_LEVEL_LIBRARY,
                       one    ? one->name
                       : file ? file->name
                              : NULL);
    return true;
}

/* Each selection is an access of its own, with an equal part of the time. */
void weir_pnetcdf_many(struct weir_pnetcdf_many *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_LIBRARY);
    if (!thread)
        return;
    bool moved = result == 0 || result == WEIR_NC_ERANGE;
    for (int i = 0; moved && i < event->number; i++) {
        struct weir_nc_access part = {
            .call = event->call,
            .instance = event->instance,
            .level = WEIR_LEVEL_LIBRARY,
            .direction = event->direction,
            .form = event->form,
            .manner = event->manner,
            .id = event->id,
            .count = event->counts ? event->counts[i] : NULL,
            .stride = event->strides ? event->strides[i] : NULL,
            .variable =
                weir_nc_variable_of(&WEIR_NC_TARGET(event, WEIR_LEVEL_LIBRARY), event->varids[i]),
        };
        uint64_t share = weir_call_duration(&event->call) / (unsigned)event->number;
        part.call.start += share * (unsigned)i;
        part.call.end = i + 1 < event->number ? part.call.start + share : event->call.end;
        if (weir_nc_is_countable(part.variable, result))
            count(thread, &part);
    }
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_DATA);
}

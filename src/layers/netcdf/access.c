/* Begins an access in either library, and counts netCDF's. */
#include "layers/netcdf/access.h"

bool weir_nc_access_begin(struct weir_nc_access *event)
{
    struct weir_thread *thread = weir_library_admit(&event->call, event->level);
    if (!thread)
        return false;
    event->variable = weir_nc_variable_of(&WEIR_NC_TARGET(event, event->level), event->varid);
    weir_library_start(thread, &event->call, event->level,
                       event->variable ? event->variable->name : NULL);
    return true;
}

int64_t weir_nc_whole_bytes(const struct weir_nc_access *event)
{
    int64_t bytes;
    int64_t points = weir_nc_variable_points(&WEIR_NC_TARGET(event, event->level), event->variable);
    if (points >= 0 && !__builtin_mul_overflow(points, event->variable->element_size, &bytes))
        return bytes;
    weir_thread_lose_call();
    return 0;
}

WEIR_INLINE void count(struct weir_thread *thread, const struct weir_nc_access *event)
{
    struct weir_slab slab = {0};
    weir_nc_measure(event, &slab);
    struct weir_cell *cell = weir_nc_count(thread, WEIR_LEVEL_NETCDF, event, &slab);
    if (weir_unlikely(!cell))
        return;
    int first_form = event->direction ? CELL_NETCDF_VAR_PUT_VAR : CELL_NETCDF_VAR_GET_VAR;
    cell->slots[CELL_NETCDF_VAR_READS + event->direction]++;
    cell->slots[first_form + event->form]++;
    if (weir_likely(cell = weir_nc_file_cell(thread, WEIR_LEVEL_NETCDF, event->variable->file)))
        cell->slots[CELL_NETCDF_FILE_BYTES_READ + event->direction] += slab.size;
}

void weir_netcdf_access(struct weir_nc_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_NETCDF);
    if (weir_unlikely(!thread))
        return;
    if (weir_nc_access_succeeded(thread, event, result))
        count(thread, event);
    weir_library_leave(thread, &event->call, WEIR_LEVEL_NETCDF, WEIR_WORK_DATA);
}

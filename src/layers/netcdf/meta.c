/* Counts the calls of netCDF and PnetCDF that access no variable. */
#include "layers/netcdf/meta.h"

#include "runtime/trace.h"

#define SLOT(name) WEIR_NC_SLOT(event->level, name)

bool weir_nc_meta_begin(struct weir_nc_meta *event)
{
    struct weir_thread *thread = weir_library_admit(&event->call, event->level);
    if (!thread)
        return false;
    struct weir_nc_target target = WEIR_NC_TARGET(event, event->level);
    event->file = event->opens ? NULL : weir_nc_file_of(&target);
    const struct weir_nc_variable *variable =
        event->has_varid ? weir_nc_variable_of(&target, event->varid) : NULL;
    event->name = variable      ? variable->name
                  : event->file ? event->file->name
                  : event->path ? weir_nc_name(event->path)
                                : NULL;
    if (event->closes && event->file && event->level == WEIR_LEVEL_LIBRARY)
        weir_nc_file_catch_up(thread, event->file, event->id);
    weir_library_start(thread, &event->call, event->level, event->name);
    return true;
}

static void leave(struct weir_thread *thread, const struct weir_nc_meta *event)
{
    weir_trace(thread, &event->call, event->name, WEIR_DIRECTIONS, -1, -1);
    weir_library_leave(thread, &event->call, event->level, WEIR_WORK_META);
}

/* Ends a call. If it succeeded, adds its time to the file's cell and gives that. */
static struct weir_cell *end(struct weir_nc_meta *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, event->level);
    if (!thread)
        return NULL;
    /* netCDF opens a file even if it is given no place for the id. */
    if (result == 0 && event->opens && event->new_id) {
        event->id = *event->new_id;
        event->file = weir_nc_file_opened(&WEIR_NC_TARGET(event, event->level), event->name,
                                          event->is_parallel);
    }
    if (result == 0 && !event->file)
        weir_thread_lose_call();
    struct weir_cell *cell =
        result == 0 && event->file ? weir_nc_file_cell(thread, event->level, event->file) : NULL;
    if (cell)
        weir_cell_time(cell, WEIR_TIMER_META, SLOT(FILE_F_META_TIME), &event->call);
    if (cell && !event->closes && event->level == WEIR_LEVEL_LIBRARY)
        weir_nc_file_catch_up(thread, event->file, event->id);
    /* Even a close that fails may have freed the id. */
    if (event->closes && event->file)
        weir_nc_file_forget(event->file);
    leave(thread, event);
    return cell;
}

void weir_nc_open(struct weir_nc_meta *event, intptr_t result)
{
    struct weir_cell *cell = end(event, result);
    if (!cell)
        return;
    cell->slots[event->creates ? SLOT(FILE_CREATES) : SLOT(FILE_OPENS)]++;
    weir_cell_stamp(cell, SLOT(FILE_F_OPEN_START_TIMESTAMP), SLOT(FILE_F_OPEN_END_TIMESTAMP),
                    &event->call);
}

void weir_nc_close(struct weir_nc_meta *event, intptr_t result)
{
    struct weir_cell *cell = end(event, result);
    if (cell)
        weir_cell_stamp(cell, SLOT(FILE_F_CLOSE_START_TIMESTAMP), SLOT(FILE_F_CLOSE_END_TIMESTAMP),
                        &event->call);
}

void weir_nc_redef(struct weir_nc_meta *event, intptr_t result)
{
    struct weir_cell *cell = end(event, result);
    if (cell)
        cell->slots[SLOT(FILE_REDEFS)]++;
}

void weir_nc_sync(struct weir_nc_meta *event, intptr_t result)
{
    struct weir_cell *cell = end(event, result);
    if (cell)
        cell->slots[SLOT(FILE_SYNCS)]++;
}

void weir_nc_rename(struct weir_nc_meta *event, intptr_t result)
{
    if (end(event, result))
        event->file->era++;
}

void weir_nc_other(struct weir_nc_meta *event, intptr_t result)
{
    end(event, result);
}

/* A program that only asks whether a variable exists need give no place for its id. */
void weir_nc_variable_open(struct weir_nc_meta *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, event->level);
    if (!thread)
        return;
    struct weir_nc_variable *variable =
        result == 0 && event->new_id
            ? weir_nc_variable_of(&WEIR_NC_TARGET(event, event->level), *event->new_id)
            : NULL;
    struct weir_cell *cell =
        variable ? weir_nc_variable_cell(thread, event->level, variable) : NULL;
    if (cell) {
        event->name = variable->name;
        cell->slots[SLOT(VAR_OPENS)]++;
        weir_cell_time(cell, WEIR_TIMER_META, SLOT(VAR_F_META_TIME), &event->call);
        weir_cell_stamp(cell, SLOT(VAR_F_OPEN_START_TIMESTAMP), SLOT(VAR_F_OPEN_END_TIMESTAMP),
                        &event->call);
    }
    leave(thread, event);
}

bool weir_nc_length_begin(struct weir_nc_length *event)
{
    event->meta = (struct weir_nc_meta){.call = event->call,
                                        .instance = event->instance,
                                        .level = WEIR_LEVEL_NETCDF,
                                        .id = event->id};
    event->is_counted = weir_nc_meta_begin(&event->meta);
    return true;
}

void weir_nc_length(struct weir_nc_length *event, intptr_t result)
{
    if (result == 0 && event->length && weir_thread_self())
        weir_nc_length_heard(&WEIR_NC_TARGET(event, WEIR_LEVEL_NETCDF), event->dimension,
                             (int64_t)*event->length);
    if (event->is_counted)
        end(&event->meta, result);
}

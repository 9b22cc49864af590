/* Counts reads and writes of datasets. The questions here cannot fail, since the call has just
 * succeeded with the same ids. */
#include "layers/hdf5/calls.h"

#include "layers/library/slab.h"
#include "runtime/trace.h"

/* The slot for a direction, given the one for reading. The schema keeps each pair together. */
#define SLOT(name, direction) (CELL_H5D_##name + (int)(direction))

/* Dataspaces that are not ids: H5S_ALL, H5S_BLOCK and H5S_PLIST. */
enum { SPACE_ALL, SPACE_BLOCK, SPACE_IN_PROPERTIES };
enum { SELECTS_POINTS = 1, SELECTS_HYPERSLABS = 2, TRANSFER_COLLECTIVE = 1, NO_SLOT = -1 };

struct selection {
    struct weir_slab slab;
    int slot; /* that counts its kind */
};

/* Like Darshan, puts the slowest dimension last. */
WEIR_INLINE int64_t read_hyperslab(const struct weir_hdf5_access *event, struct weir_slab *slab)
{
    int64_t strides[WEIR_H5S_MAX_RANK], counts[WEIR_H5S_MAX_RANK], blocks[WEIR_H5S_MAX_RANK];
    int rank = event->dataset->rank;
    int place = rank > WEIR_SLAB_DIMENSIONS ? rank : WEIR_SLAB_DIMENSIONS;
    /* HDF5 lets a dataspace have fewer dimensions than its dataset, and then leaves this as it is.
     */
    int64_t *last = &counts[rank ? rank - 1 : 0];
    *last = 0;
    event->copy->H5Sget_regular_hyperslab(event->file_space, NULL, strides, counts, blocks);
    if (weir_unlikely(!*last || !rank))
        return event->copy->H5Sget_select_npoints(event->file_space);
    int64_t points = 1;
    for (int i = 0; i < rank; i++) {
        points *= counts[i] * blocks[i];
        if (--place < WEIR_SLAB_DIMENSIONS) {
            slab->lengths[place] = counts[i] * blocks[i];
            slab->strides[place] = strides[i];
        }
    }
    return points;
}

WEIR_INLINE int64_t points_of(struct weir_thread *thread, const struct weir_hdf5_access *event,
                              struct selection *selection)
{
    const struct weir_hdf5_copy *copy = event->copy;
    if (event->is_chunk)
        return event->dataset->chunk_points;
    if (event->file_space > SPACE_IN_PROPERTIES) {
        int type = copy->H5Sget_select_type(event->file_space);
        if (type == SELECTS_HYPERSLABS && copy->H5Sis_regular_hyperslab(event->file_space) > 0) {
            selection->slot = CELL_H5D_REGULAR_HYPERSLAB_SELECTS;
            return read_hyperslab(event, &selection->slab);
        }
        selection->slot = type == SELECTS_HYPERSLABS ? CELL_H5D_IRREGULAR_HYPERSLAB_SELECTS
                          : type == SELECTS_POINTS   ? CELL_H5D_POINT_SELECTS
                                                     : NO_SLOT;
        return copy->H5Sget_select_npoints(event->file_space);
    }
    if (event->file_space == SPACE_IN_PROPERTIES && event->memory_space > SPACE_IN_PROPERTIES)
        return copy->H5Sget_select_npoints(event->memory_space);
    /* HDF5 has no call that gives back a selection which was put in the properties. */
    if (event->file_space == SPACE_IN_PROPERTIES) {
        weir_thread_lose_call();
        return 0;
    }
    if (weir_unlikely(event->dataset->resizes != copy->resizes))
        weir_hdf5_measure(thread, copy, event->id, event->dataset);
    return event->dataset->points;
}

WEIR_INLINE void find_selection(struct weir_thread *thread, const struct weir_hdf5_access *event,
                                struct selection *selection)
{
    int64_t points = points_of(thread, event, selection);
    selection->slab.size = points > 0 ? points * event->dataset->element_size : 0;
}

WEIR_INLINE void count(struct weir_thread *thread, const struct weir_hdf5_access *event,
                       const struct selection *selection)
{
    const struct weir_call *call = &event->call;
    enum weir_direction direction = event->direction;
    int64_t bytes = selection->slab.size;
    weir_trace(thread, call, event->dataset->name, direction, -1, bytes);
    struct weir_hdf5_object *dataset = event->dataset;
    struct weir_cell *cell = __atomic_load_n(&dataset->recent, __ATOMIC_ACQUIRE);
    if (weir_unlikely(!cell || cell->owner != thread)) {
        if (!(cell = weir_cell_of(thread, dataset->name, WEIR_H5D)))
            return;
        __atomic_store_n(&dataset->recent, cell, __ATOMIC_RELEASE);
    }
    int smallest = direction ? CELL_H5D_SIZE_WRITE_AGG_0_100 : CELL_H5D_SIZE_READ_AGG_0_100;
    cell->slots[SLOT(READS, direction)]++;
    cell->slots[SLOT(BYTES_READ, direction)] += bytes;
    cell->slots[smallest + weir_size_class(bytes)]++;
    if (selection->slot != NO_SLOT)
        cell->slots[selection->slot]++;
    weir_cell_turn(cell, CELL_H5D_RW_SWITCHES, direction);
    weir_cell_time(cell, (enum weir_timer)direction, SLOT(F_READ_TIME, direction), call);
    weir_cell_stamp(cell, SLOT(F_READ_START_TIMESTAMP, direction),
                    SLOT(F_READ_END_TIMESTAMP, direction), call);
    weir_cell_peak(cell, SLOT(F_MAX_READ_TIME, direction), SLOT(MAX_READ_TIME_SIZE, direction),
                   call, bytes);
    weir_slab_count(weir_cell_tallies(cell, CELL_H5D_SLOTS), &selection->slab);

    int mode = 0;
    if (event->transfer != WEIR_H5P_DEFAULT && event->copy->H5Pget_dxpl_mpio &&
        !cell->slots[CELL_H5D_USE_MPIIO_COLLECTIVE] &&
        event->copy->H5Pget_dxpl_mpio(event->transfer, &mode) >= 0)
        cell->slots[CELL_H5D_USE_MPIIO_COLLECTIVE] = mode == TRANSFER_COLLECTIVE;
}

bool weir_hdf5_access_begin(struct weir_hdf5_access *event)
{
    struct weir_thread *thread = weir_hdf5_admit(&event->call, event->instance, &event->copy);
    if (weir_unlikely(!thread))
        return false;
    event->dataset = weir_hdf5_object_of(thread, event->copy, event->id);
    weir_library_start(thread, &event->call, WEIR_LEVEL_LIBRARY,
                       event->dataset ? event->dataset->name : NULL);
    return true;
}

void weir_hdf5_accessed(struct weir_hdf5_access *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_LIBRARY);
    if (weir_unlikely(!thread))
        return;
    /* A read of a chunk into no buffer only asks for its size. */
    bool has_moved = result >= 0 && (!event->is_chunk || event->buffer);
    if (weir_likely(has_moved && event->dataset)) {
        struct selection selection = {.slot = NO_SLOT};
        find_selection(thread, event, &selection);
        count(thread, event, &selection);
    } else {
        if (has_moved)
            weir_thread_lose_call();
        weir_trace_plain(thread, &event->call, event->dataset ? event->dataset->name : NULL);
    }
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_DATA);
}

bool weir_hdf5_accesses_begin(struct weir_hdf5_accesses *event)
{
    struct weir_thread *thread = weir_hdf5_admit(&event->call, event->instance, &event->copy);
    if (!thread)
        return false;
    const struct weir_hdf5_object *first =
        event->count && event->ids ? weir_hdf5_object_of(thread, event->copy, *event->ids) : NULL;
    weir_library_start(thread, &event->call, WEIR_LEVEL_LIBRARY, first ? first->name : NULL);
    event->mark = weir_beneath_mark(thread, WEIR_LEVEL_LIBRARY);
    return true;
}

static __attribute__((noinline)) struct selection take_part(struct weir_thread *thread,
                                                            const struct weir_hdf5_accesses *event,
                                                            size_t place,
                                                            struct weir_hdf5_access *part)
{
    part->id = event->ids[place];
    part->memory_space = event->memory_spaces[place];
    part->file_space = event->file_spaces[place];
    part->dataset = weir_hdf5_object_of(thread, event->copy, part->id);
    struct selection selection = {.slot = NO_SLOT};
    if (part->dataset)
        find_selection(thread, part, &selection);
    return selection;
}

/* The datasets share the call's time, and what happened beneath it, in proportion to their bytes.
 */
static void count_parts(struct weir_thread *thread, struct weir_hdf5_accesses *event)
{
    struct weir_hdf5_access part = {.call = event->call,
                                    .direction = event->direction,
                                    .transfer = event->transfer,
                                    .copy = event->copy};
    int64_t left = 0;
    for (size_t i = 0; i < event->count; i++)
        left += take_part(thread, event, i, &part).slab.size;
    for (size_t i = 0; i < event->count; i++) {
        struct selection selection = take_part(thread, event, i, &part);
        if (!part.dataset) {
            weir_thread_lose_call();
            continue;
        }
        struct weir_fraction share = {selection.slab.size, left};
        left -= selection.slab.size;
        int64_t time_left = (int64_t)(event->call.end - part.call.start);
        part.call.end = part.call.start + (uint64_t)weir_fraction_of(share, time_left);
        count(thread, &part, &selection);
        weir_beneath_move(thread, &event->mark, part.dataset->name, share);
        part.call.start = part.call.end;
    }
}

void weir_hdf5_accessed_all(struct weir_hdf5_accesses *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_LIBRARY);
    if (!thread)
        return;
    if (result >= 0)
        count_parts(thread, event);
    else
        weir_trace_plain(thread, &event->call, NULL);
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_DATA);
}

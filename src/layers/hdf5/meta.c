/* Counts HDF5's calls on files, groups and attributes, and those on datasets that move no data. */
#include "layers/hdf5/calls.h"

#include "runtime/trace.h"

bool weir_hdf5_begin(struct weir_hdf5 *event)
{
    struct weir_thread *thread = weir_hdf5_admit(&event->call, event->instance, &event->copy);
    if (!thread)
        return false;
    if (event->is_if_known && !weir_hdf5_find(event->copy, event->id)) {
        weir_library_dismiss(thread, WEIR_LEVEL_LIBRARY);
        return false;
    }
    struct weir_hdf5_object *subject = &event->subject;
    const struct weir_hdf5_object *known =
        event->id ? weir_hdf5_object_of(thread, event->copy, event->id) : NULL;
    if (known)
        *subject = *known;
    if (event->path) {
        subject->file = weir_library_file(event->path);
        /* If this is set again, the file was opened by MPI-IO. */
        thread->recent_links[WEIR_LEVEL_MPIIO] = NULL;
    }
    if (event->topic != WEIR_HDF5_OBJECT)
        subject->name = subject->file;
    weir_library_start(thread, &event->call, WEIR_LEVEL_LIBRARY, subject->name);
    event->mark = weir_beneath_mark(thread, WEIR_LEVEL_LIBRARY);
    return true;
}

/* Gives the thread if the call is to be counted, and `finish` must follow. */
static struct weir_thread *end(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = weir_library_end(&event->call, WEIR_LEVEL_LIBRARY);
    if (!thread || (result >= 0 && (event->subject.file || event->is_by_reference)))
        return thread;
    weir_trace_plain(thread, &event->call, event->subject.name);
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_META);
    return NULL;
}

static enum weir_hdf5_topic topic_of(const struct weir_hdf5 *event)
{
    int type = event->subject.type;
    if (event->topic != WEIR_HDF5_OBJECT || type == WEIR_H5I_DATASET)
        return event->topic;
    if (type == WEIR_H5I_FILE)
        return WEIR_HDF5_FILE;
    return type > WEIR_H5I_DATASET ? WEIR_HDF5_ATTRIBUTE : WEIR_HDF5_GROUP;
}

/* Adds the call's time to its topic's. Gives the cell if that is one of H5F or H5D. */
static struct weir_cell *finish(struct weir_thread *thread, const struct weir_hdf5 *event)
{
    static const struct {
        enum weir_module_id module;
        int time, others;
    } topics[] = {
        [WEIR_HDF5_OBJECT] = {WEIR_H5D, CELL_H5D_F_META_TIME, 0},
        [WEIR_HDF5_FILE] = {WEIR_H5F, CELL_H5F_F_META_TIME, 0},
        [WEIR_HDF5_GROUP] = {WEIR_HDF5, CELL_HDF5_F_GROUP_TIME, CELL_HDF5_GROUP_CALLS},
        [WEIR_HDF5_ATTRIBUTE] = {WEIR_HDF5, CELL_HDF5_F_ATTRIBUTE_TIME, CELL_HDF5_ATTRIBUTE_CALLS},
    };
    enum weir_hdf5_topic topic = topic_of(event);
    struct weir_cell *cell = weir_cell_of(thread, event->subject.name, topics[topic].module);
    weir_trace(thread, &event->call, event->subject.name, WEIR_DIRECTIONS, -1, -1);
    weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_META);
    if (!cell)
        return NULL;
    weir_cell_time(cell, WEIR_TIMER_META, topics[topic].time, &event->call);
    if (topics[topic].module != WEIR_HDF5)
        return cell;
    cell->slots[topics[topic].others]++;
    if (event->slot)
        cell->slots[event->slot]++;
    return NULL;
}

/* A slot of 0 stands for none. */
_Static_assert(CELL_HDF5_ATTRIBUTE_CALLS == 0, "the first slot is one that no row names");

static struct weir_hdf5_origin origin_of(const struct weir_hdf5 *event)
{
    return (struct weir_hdf5_origin){event->id, &event->subject, event->name, event->is_new,
                                     event->is_by_index};
}

static void begin_era(const struct weir_hdf5 *event)
{
    struct weir_hdf5_file *file = weir_hdf5_file_of(event->subject.file);
    if (file)
        __atomic_add_fetch(&file->era, 1, __ATOMIC_RELAXED);
}

static bool reads_together(const struct weir_hdf5 *event)
{
    const struct weir_hdf5_copy *copy = event->copy;
    unsigned is_collective = false;
    struct weir_hdf5_hush hush = weir_hdf5_hush(copy);
    if (copy->H5Pget_all_coll_metadata_ops)
        copy->H5Pget_all_coll_metadata_ops(event->access, &is_collective);
    weir_hdf5_unhush(copy, hush);
    return is_collective;
}

void weir_hdf5_open_file(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    struct weir_hdf5_object *subject = &event->subject;
    /* MPI-IO's name for the file is without a prefix such as `lustre:`. */
    const struct weir_cell *mpiio = thread->recent_links[WEIR_LEVEL_MPIIO];
    if (mpiio && mpiio->name != subject->file) {
        subject->name = subject->file = mpiio->name;
        weir_beneath_move(thread, &event->mark, subject->file, WEIR_WHOLE);
    }
    struct weir_hdf5_file *file = weir_hdf5_file_of(subject->file);
    if (file)
        file->reads_alone = event->access == WEIR_H5P_DEFAULT || !reads_together(event);
    begin_era(event);
    weir_hdf5_learn(thread, event->copy, result, &(struct weir_hdf5_origin){.object = subject});
    struct weir_cell *cell = finish(thread, event);
    if (!cell)
        return;
    cell->slots[CELL_H5F_OPENS]++;
    cell->slots[CELL_H5F_USE_MPIIO] |= mpiio != NULL;
    weir_cell_stamp(cell, CELL_H5F_F_OPEN_START_TIMESTAMP, CELL_H5F_F_OPEN_END_TIMESTAMP,
                    &event->call);
}

void weir_hdf5_same_file(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    struct weir_hdf5_origin origin = origin_of(event);
    if (!weir_hdf5_find(event->copy, result))
        weir_hdf5_learn(thread, event->copy, result, &origin);
    finish(thread, event);
}

void weir_hdf5_open(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    struct weir_hdf5_origin origin = origin_of(event);
    const struct weir_hdf5_entry *entry = weir_hdf5_learn(thread, event->copy, result, &origin);
    if (!entry) {
        weir_thread_lose_call();
        weir_library_leave(thread, &event->call, WEIR_LEVEL_LIBRARY, WEIR_WORK_META);
        return;
    }
    event->subject = entry->object;
    if (entry->object.type == WEIR_H5I_DATASET) {
        event->topic = WEIR_HDF5_OBJECT;
        weir_beneath_move(thread, &event->mark, entry->object.name, WEIR_WHOLE);
    }
    struct weir_cell *cell = finish(thread, event);
    if (!cell)
        return;
    cell->slots[CELL_H5D_OPENS]++;
    cell->slots[CELL_H5D_USE_DEPRECATED] |= event->is_deprecated;
    weir_cell_stamp(cell, CELL_H5D_F_OPEN_START_TIMESTAMP, CELL_H5D_F_OPEN_END_TIMESTAMP,
                    &event->call);
}

void weir_hdf5_close(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    bool is_gone = event->copy->H5Iis_valid(event->id) <= 0;
    if (is_gone)
        weir_hdf5_forget(event->copy, event->id);
    struct weir_cell *cell = finish(thread, event);
    if (cell && is_gone && cell->block.module == WEIR_H5F)
        weir_cell_stamp(cell, CELL_H5F_F_CLOSE_START_TIMESTAMP, CELL_H5F_F_CLOSE_END_TIMESTAMP,
                        &event->call);
    else if (cell && is_gone)
        weir_cell_stamp(cell, CELL_H5D_F_CLOSE_START_TIMESTAMP, CELL_H5D_F_CLOSE_END_TIMESTAMP,
                        &event->call);
}

void weir_hdf5_flush(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    struct weir_cell *cell = thread ? finish(thread, event) : NULL;
    if (cell)
        cell->slots[cell->block.module == WEIR_H5F ? (int)CELL_H5F_FLUSHES : CELL_H5D_FLUSHES]++;
}

/* Other ids of the dataset share its extent, and find it again when they next need it. */
void weir_hdf5_resize(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    __atomic_add_fetch(&event->copy->resizes, 1, __ATOMIC_RELAXED);
    struct weir_hdf5_entry *entry = weir_hdf5_find(event->copy, event->id);
    if (entry && entry->object.type == WEIR_H5I_DATASET)
        weir_hdf5_measure(thread, event->copy, event->id, &entry->object);
    finish(thread, event);
}

void weir_hdf5_link(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    struct weir_hdf5_origin origin = origin_of(event);
    struct weir_hdf5_entry *entry = weir_hdf5_find(event->copy, event->target);
    if (entry && entry->object.is_anonymous)
        weir_hdf5_christen(event->copy, event->target, &entry->object, &origin);
    finish(thread, event);
}

void weir_hdf5_unlink(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (!thread)
        return;
    begin_era(event);
    finish(thread, event);
}

void weir_hdf5_other(struct weir_hdf5 *event, intptr_t result)
{
    struct weir_thread *thread = end(event, result);
    if (thread)
        finish(thread, event);
}

void weir_hdf5_shut_down(struct weir_hdf5 *event, intptr_t result)
{
    (void)result;
    if (weir_thread_self())
        weir_hdf5_forget_all(event->instance);
}

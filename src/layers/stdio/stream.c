/* Ties streams to names, and keeps their positions and byte counts exact. */
#include "layers/stdio/stream.h"

#include "base/syscall.h"
#include "layers/stdio/inherit.h"
#include "runtime/symbols.h"

#include <errno.h>
#include <unistd.h>

enum { HAS_DESCRIPTOR = 0x2000 /* the flag that fileno tests */, IS_WRITING = 0x800 };

static bool try_lock(FILE *file)
{
    int (*real)(FILE *) = weir_real(CALL_ftrylockfile);
    return real(file) == 0;
}

static void unlock(FILE *file)
{
    void (*real)(FILE *) = weir_real(CALL_funlockfile);
    real(file);
}

/* For such a stream ftello would decode the whole buffer again, on the stack. Without it the
 * position is exact only at the file's end. */
static bool is_reading_wide(const FILE *file)
{
    return file->_mode > 0 && !(file->_flags & IS_WRITING);
}

/* The position, or -1. This never waits for another thread. */
static int64_t tell(const struct weir_stream *stream, FILE *file)
{
    if (stream->file != file || weir_name_is(stream->name, WEIR_NAME_NOT_A_FILE) || !try_lock(file))
        return -1;
    int saved = errno;
    int64_t position = is_reading_wide(file) ? weir_syscall(SYS_lseek, file->_fileno, 0, SEEK_CUR) -
                                                   weir_stream_room(file, WEIR_READ)
                                             : ftello(file);
    errno = saved;
    unlock(file);
    return position;
}

void weir_stream_locate(struct weir_stream *stream, FILE *file)
{
    int64_t position = tell(stream, file);
    if (position >= 0)
        stream->position = position;
}

/* The mark of an empty write buffer. No cursor equals it, so the next write takes the slow path and
 * is timed, at no cost to the fast one. */
static char at_base;

static void mark(struct weir_stream *stream, const FILE *file, bool known)
{
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        char *cursor = known ? weir_stream_cursor(file, direction) : NULL;
        bool is_empty = direction == WEIR_WRITE && cursor && cursor == file->_IO_write_base;
        stream->marks[direction] = is_empty ? &at_base : cursor;
    }
}

static int64_t moved_inline(const FILE *file, int direction, const char *mark, const char *cursor)
{
    const char *base = direction == WEIR_READ ? file->_IO_read_base : file->_IO_write_base;
    mark = mark == &at_base ? base : mark;
    return mark && mark >= base && mark < cursor ? cursor - mark : 0;
}

static void bind(struct weir_thread *thread, FILE *file, struct weir_descriptor *descriptor,
                 struct weir_name *name)
{
    bool standard = file->_fileno <= STDERR_FILENO && weir_name_is(name, WEIR_NAME_NOT_A_FILE);
    name = standard ? weir_name_standard(file->_fileno, name) : name;
    struct weir_stream fresh = {
        .file = file,
        .cell = weir_cell_of(thread, name, WEIR_STDIO),
        .name = name,
        .position = descriptor->position,
        .sharing = descriptor->sharing,
    };
    if (descriptor->stream.former == file)
        memcpy(fresh.marks, descriptor->stream.marks, sizeof fresh.marks);
    weir_stream_inherit(file, fresh.marks);
    if (fresh.sharing != weir_process.sharing) {
        weir_stream_locate(&fresh, file);
        /* What inline code moved meanwhile is about to be counted, and to move the position. */
        for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
            fresh.position -= moved_inline(file, direction, fresh.marks[direction],
                                           weir_stream_cursor(file, direction));
        fresh.position = fresh.position > 0 ? fresh.position : 0;
    }
    descriptor->sharing = 0;
    descriptor->agreements = 0;
    fresh.owner = fresh.cell ? thread : NULL;
    /* Threads may meet a new stream at once; the first to claim it describes it. */
    FILE *claimed = (FILE *)descriptor;
    FILE *before = descriptor->stream.file;
    if (before != file && before != claimed &&
        __sync_bool_compare_and_swap(&descriptor->stream.file, before, claimed)) {
        fresh.file = claimed;
        descriptor->stream = fresh;
        __atomic_store_n(&descriptor->stream.file, file, __ATOMIC_RELEASE);
    }
}

int64_t weir_stream_advance(const struct weir_grip *grip, int64_t bytes)
{
    return __atomic_add_fetch(&grip->stream->position, bytes, __ATOMIC_RELAXED);
}

/* A cursor is read before its mark, which a thread clears before it moves that cursor. */
static void count_inline(const struct weir_grip *grip, const FILE *file)
{
    for (int direction = 0; direction < WEIR_DIRECTIONS && file->_mode <= 0; direction++) {
        char *cursor = weir_stream_cursor(file, direction);
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        char *left = __atomic_load_n(&grip->stream->marks[direction], __ATOMIC_RELAXED);
        int64_t moved = moved_inline(file, direction, left, cursor);
        if (moved)
            weir_stream_count(grip->cell, direction, moved, moved,
                              weir_stream_advance(grip, moved));
    }
}

bool weir_stream_grip(struct weir_thread *thread, FILE *file, bool exclusive,
                      struct weir_grip *grip)
{
    struct weir_name *name;
    struct weir_descriptor *descriptor =
        file->_flags & HAS_DESCRIPTOR ? weir_descriptor_get(thread, file->_fileno, &name) : NULL;
    if (!descriptor)
        return false;
    struct weir_stream *stream = &descriptor->stream;
    if (__atomic_load_n(&stream->file, __ATOMIC_ACQUIRE) != file)
        bind(thread, file, descriptor, name);
    bool bound = __atomic_load_n(&stream->file, __ATOMIC_ACQUIRE) == file;
    struct weir_cell *cell = weir_cell_of(thread, bound ? stream->name : name, WEIR_STDIO);
    if (!cell)
        return false;

    /* Between threads, the marks hold only from one exclusive call to the next. */
    bool alone = bound && stream->owner == thread;
    bool taken_over =
        !alone && stream->owner && __atomic_exchange_n(&stream->owner, NULL, __ATOMIC_SEQ_CST);
    *grip = (struct weir_grip){stream, cell};
    if (alone || exclusive || taken_over)
        count_inline(grip, file);
    mark(stream, file, false);
    weir_stream_fence();
    return true;
}

void weir_stream_release(const struct weir_grip *grip, const FILE *file, bool exclusive)
{
    mark(grip->stream, file, exclusive || grip->stream->owner == grip->cell->owner);
}

void weir_stream_reconcile(const struct weir_grip *grip, FILE *file)
{
    struct weir_stream *stream = grip->stream;
    if (file->_IO_read_end > file->_IO_buf_base)
        grip->cell->owner->kernel_excess[WEIR_READ] += file->_IO_buf_end - file->_IO_buf_base;
    if (stream->guessed[WEIR_READ] == stream->guessed[WEIR_WRITE])
        return;
    enum weir_direction direction = stream->guessed[WEIR_READ] ? WEIR_READ : WEIR_WRITE;
    bool exact = !is_reading_wide(file) || file->_flags & _IO_EOF_SEEN;
    int64_t position = exact && stream->sharing == weir_process.sharing ? tell(stream, file) : -1;
    if (position >= 0) {
        weir_stream_count(grip->cell, direction, 0, position - stream->position, position);
        stream->position = position;
    }
    stream->guessed[direction] = false;
}

void weir_stream_occupy(const struct weir_grip *grip, const struct weir_call *call,
                        enum weir_work work)
{
    struct weir_cell *cell = grip->cell;
    struct weir_thread *thread = cell->owner;
    if (weir_name_is(cell->name, WEIR_NAME_NOT_A_FILE)) {
        thread->pipe_time += (int64_t)weir_call_duration(call);
        return;
    }
    weir_call_occupy(thread, call, work);
    if (cell->name->mover)
        cell->name->mover = NULL;
    const int64_t totals[] = {cell->slots[CELL_STDIO_BYTES_READ],
                              cell->slots[CELL_STDIO_BYTES_WRITTEN]};
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        int64_t *mapped = &cell->own_order.mapped[direction];
        if (totals[direction] > *mapped) {
            weir_heat_add(thread, WEIR_HEAT_STDIO + direction, call->start, call->end,
                          totals[direction] - *mapped);
            *mapped = totals[direction];
        }
    }
}

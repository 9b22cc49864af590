/* Remembers where the streams' cursors were at a fork, so that the child counts its own inline
 * calls. The child has no spool yet, and most never touch a stream. */
#include "layers/stdio/inherit.h"

#include <pthread.h>

enum { MOST_STREAMS = 64 };

static struct inherited {
    const FILE *file;
    char *marks[WEIR_DIRECTIONS];
} streams[MOST_STREAMS];
static size_t count;

static void note_cursors(void)
{
    count = 0;
    for (void *place = _IO_iter_begin(); place != _IO_iter_end() && count < MOST_STREAMS;
         place = _IO_iter_next(place)) {
        const FILE *file = _IO_iter_file(place);
        if (file->_IO_buf_base)
            streams[count++] = (struct inherited){
                file, {weir_stream_cursor(file, WEIR_READ), weir_stream_cursor(file, WEIR_WRITE)}};
    }
}

static struct inherited *find(const FILE *file)
{
    for (size_t i = 0; i < count; i++)
        if (streams[i].file == file)
            return &streams[i];
    return NULL;
}

bool weir_stream_has_moved_since_fork(const FILE *file)
{
    const struct inherited *stream = find(file);
    return stream && (stream->marks[WEIR_READ] != weir_stream_cursor(file, WEIR_READ) ||
                      stream->marks[WEIR_WRITE] != weir_stream_cursor(file, WEIR_WRITE));
}

void weir_stream_inherit(const FILE *file, char *marks[WEIR_DIRECTIONS])
{
    struct inherited *stream = find(file);
    if (stream) {
        memcpy(marks, stream->marks, sizeof stream->marks);
        stream->file = NULL;
    }
}

__attribute__((constructor)) static void on_load(void)
{
    pthread_atfork(NULL, NULL, note_cursors);
}

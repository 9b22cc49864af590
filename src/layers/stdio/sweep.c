/* Visits all open streams, for the inline calls that no later library call would count. */
#include "layers/stdio/inherit.h"

#include <stdlib.h>

void weir_streams_sweep(struct weir_thread *thread, bool ending)
{
    _IO_list_lock();
    for (void *place = _IO_iter_begin(); place != _IO_iter_end(); place = _IO_iter_next(place)) {
        FILE *file = _IO_iter_file(place);
        struct weir_descriptor *descriptor = weir_descriptor_peek(thread, file->_fileno);
        struct weir_grip grip;
        bool known =
            descriptor && (descriptor->stream.file == file || descriptor->stream.former == file);
        bool ours = known ? ending || descriptor->stream.owner == thread
                          : weir_stream_has_moved_since_fork(file);
        if (!ours || !weir_stream_grip(thread, file, false, &grip))
            continue;
        if (ending)
            weir_stream_reconcile(&grip, file);
        weir_stream_release(&grip, file, false);
    }
    _IO_list_unlock();
}

static void sweep_at_exit(int status, void *unused)
{
    (void)unused;
    struct weir_thread *thread = weir_thread_enter(&status);
    if (!thread)
        return;
    weir_streams_sweep(thread, true);
    weir_thread_leave(thread);
}

/* Registered this early, the handler runs after every destructor. */
__attribute__((constructor)) static void on_load(void)
{
    on_exit(sweep_at_exit, NULL);
}

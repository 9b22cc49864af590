/* Counts the use of a datatype in packing or unpacking. */
#include "layers/mpi/packing.h"

#include "layers/mpi/types.h"

bool weir_packing_begin(struct weir_packing *event)
{
    return weir_guard_begin(&event->call);
}

void weir_mpi_packed(struct weir_packing *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    if (result == 0 && !weir_process.paused)
        weir_payload_count(thread,
                           weir_payload_of(thread, event->call.site, event->count, event->type));
    weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

/* Point-to-point calls. */
#pragma once

#include "layers/mpi/guard.h"

#pragma GCC visibility push(hidden)

struct weir_message {
    struct weir_call call;
    int64_t count, room; /* items to send, and the most to receive */
    weir_handle type, room_type, comm;
    int peer, source;
    union {
        weir_handle *request;
        void *status;
    };
    int partitions;
    bool persistent, replaces, has_status;
    bool matched; /* it receives a message that is known to exist */
};

WEIR_INLINE bool weir_message_begin(struct weir_message *event)
{
    struct weir_thread *thread = weir_guard_admit(&event->call);
    if (weir_unlikely(!thread))
        return false;
    if (event->has_status && weir_mpi_points_to(event->status, WEIR_MPI_STATUS_IGNORE))
        event->status = thread->statuses[thread->outer.call != 0];
    weir_guard_start(thread, &event->call, NULL);
    return true;
}

void weir_mpi_send(struct weir_message *event, intptr_t result);
void weir_mpi_receive(struct weir_message *event, intptr_t result);
void weir_mpi_exchange(struct weir_message *event, intptr_t result);
void weir_mpi_send_later(struct weir_message *event, intptr_t result);
void weir_mpi_receive_later(struct weir_message *event, intptr_t result);
void weir_mpi_exchange_later(struct weir_message *event, intptr_t result);
void weir_mpi_partitioned(struct weir_message *event, intptr_t result);

#pragma GCC visibility pop

/* Point-to-point calls. */
#pragma once

#include "layers/mpi/guard.h"

#pragma GCC visibility push(hidden)

struct weir_message {
    struct weir_call call;
    int64_t count, room; /* items to send, and the most to receive */
    weir_handle type, room_type, comm;
    int peer, source, tag, source_tag;
    union {
        weir_handle *request;
        void *status;
    };
    int partitions;
    bool persistent, replaces, has_status;
    bool matched; /* it receives a message that is known to exist */
};

enum { WEIR_AWAITS_PEER = 1, WEIR_AWAITS_SOURCE = 2 };

WEIR_INLINE bool weir_message_start(struct weir_message *event, int awaits)
{
    struct weir_thread *thread = weir_guard_admit(&event->call);
    if (weir_unlikely(!thread))
        return false;
    if (event->has_status && weir_mpi_points_to(event->status, WEIR_MPI_STATUS_IGNORE))
        event->status = thread->statuses[thread->outer.call != 0];
    struct weir_address *address = weir_guard_address(&event->call);
    if (awaits)
        address->handle = event->comm;
    if (awaits & WEIR_AWAITS_PEER)
        address->to = weir_party(event->peer, event->tag);
    if (awaits & WEIR_AWAITS_SOURCE)
        address->from = weir_party(event->source, event->source_tag);
    weir_guard_start(thread, &event->call, NULL);
    return true;
}

WEIR_INLINE bool weir_message_begin(struct weir_message *event)
{
    return weir_message_start(event, 0);
}

WEIR_INLINE bool weir_send_begin(struct weir_message *event)
{
    return weir_message_start(event, WEIR_AWAITS_PEER);
}

WEIR_INLINE bool weir_receive_begin(struct weir_message *event)
{
    return weir_message_start(event, WEIR_AWAITS_SOURCE);
}

WEIR_INLINE bool weir_exchange_begin(struct weir_message *event)
{
    return weir_message_start(event, WEIR_AWAITS_PEER | WEIR_AWAITS_SOURCE);
}

void weir_mpi_send_posted(struct weir_message *event, intptr_t result);
void weir_mpi_send(struct weir_message *event, intptr_t result);
void weir_mpi_receive(struct weir_message *event, intptr_t result);
void weir_mpi_exchange(struct weir_message *event, intptr_t result);
void weir_mpi_send_later(struct weir_message *event, intptr_t result);
void weir_mpi_receive_later(struct weir_message *event, intptr_t result);
void weir_mpi_exchange_later(struct weir_message *event, intptr_t result);
void weir_mpi_partitioned(struct weir_message *event, intptr_t result);

struct weir_probe {
    struct weir_call call;
    weir_handle comm;
    int source, source_tag;
};

bool weir_probe_begin(struct weir_probe *event);
void weir_mpi_probed(struct weir_probe *event, intptr_t result);

#pragma GCC visibility pop

/* The few packets of Perfetto's protobuf format that nested slices need. */
#pragma once

#include "base/index.h"
#include "log/wire.h"
#include "weir/trace.h"

/* Start from zeros and the log. `out` gathers the packets, and has any failure of the rest. */
struct weir_packets {
    const struct weir_log *log;
    struct weir_bytes out, packet, outer, inner, text;
    struct weir_index objects; /* whose names have been sent */
};

/* The first packet, which numbers the names that slices use. */
void weir_packets_begin(struct weir_packets *packets, const struct weir_trace_reader *reader);

/* A track's number is also its pid or tid, since real ones repeat from host to host. */
void weir_packets_process(struct weir_packets *packets, uint64_t track, const char *name);
void weir_packets_thread(struct weir_packets *packets, uint64_t track, uint64_t process,
                         const char *name);
void weir_packets_lane(struct weir_packets *packets, uint64_t track, uint64_t thread);

void weir_packets_enter(struct weir_packets *packets, uint64_t track,
                        const struct weir_traced_call *call);
void weir_packets_leave(struct weir_packets *packets, uint64_t track, int64_t time);
void weir_packets_instant(struct weir_packets *packets, uint64_t track, int64_t time,
                          const char *name);

void weir_packets_free(struct weir_packets *packets);

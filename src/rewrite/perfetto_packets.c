/* Encodes Perfetto's packets. A protobuf message is keys with varints or parts, as in a trailer. */
#include "rewrite/perfetto_packets.h"

#include "log/trace_group.h"
#include "weir/format.h"

#include <stdlib.h>

/* Field numbers and constants of perfetto_trace.proto, by message. */
enum { TRACE_PACKET = 1 };
enum { PACKET_TIME = 8, PACKET_SEQUENCE = 10, PACKET_EVENT = 11, PACKET_INTERNED = 12 };
enum { PACKET_FLAGS = 13, PACKET_TRACK = 60, STATE_CLEARED = 1, NEEDS_STATE = 2 };
enum { TRACK_UUID = 1, TRACK_NAME = 2, TRACK_PROCESS = 3, TRACK_THREAD = 4, TRACK_PARENT = 5 };
enum { OWNER_PID = 1, THREAD_TID = 2, THREAD_NAME = 5, PROCESS_NAME = 6 };
enum { EVENT_CATEGORY = 3, EVENT_ARGUMENT = 4, EVENT_TYPE = 9, EVENT_NAME_ID = 10 };
enum { EVENT_TRACK = 11, EVENT_NAME = 23, SLICE_BEGIN = 1, SLICE_END = 2, INSTANT = 3 };
enum { ARGUMENT_NAME_ID = 1, ARGUMENT_INTEGER = 4, ARGUMENT_TEXT_ID = 17 };
enum { CATEGORIES = 1, EVENT_NAMES = 2, ARGUMENT_NAMES = 3, ARGUMENT_TEXTS = 29 };
enum { INTERNED_ID = 1, INTERNED_TEXT = 2 };

/* Our own numbers for names. The texts of arguments are directions, functions, and objects. */
enum { OBJECT = 1, DIRECTION, OFFSET, SIZE, ENCLOSING, ARGUMENTS };
enum { FIRST_FUNCTION = 1 + WEIR_DIRECTIONS, FIRST_OBJECT = 2 * WEIR_TRACE_MOST_FUNCTIONS };

static void put_number(struct weir_bytes *message, uint64_t field, uint64_t number)
{
    weir_bytes_put_varint(message, field << 3);
    weir_bytes_put_varint(message, number);
}

static void put_part(struct weir_bytes *message, uint64_t field, struct weir_bytes *part)
{
    weir_bytes_put_varint(message, field << 3 | 2);
    weir_bytes_put_part(message, part);
}

/* Protobuf's strings must be UTF-8. */
static void put_text(struct weir_packets *packets, struct weir_bytes *message, uint64_t field,
                     const char *text)
{
    size_t room = strlen(text) * WEIR_ESCAPE_GROWTH + 1;
    char *escaped = (char *)weir_bytes_extend(&packets->text, room);
    packets->text.count = escaped ? weir_escape(text, WEIR_ESCAPE_INVALID, escaped, room) : 0;
    put_part(message, field, &packets->text);
}

/* Sends `outer` as this field of a packet. */
static void send_packet(struct weir_packets *packets, uint64_t field)
{
    put_part(&packets->packet, field, &packets->outer);
    put_number(&packets->packet, PACKET_SEQUENCE, 1);
    put_part(&packets->out, TRACE_PACKET, &packets->packet);
}

static void intern(struct weir_packets *packets, uint64_t list, uint64_t id, const char *text)
{
    put_number(&packets->inner, INTERNED_ID, id);
    put_text(packets, &packets->inner, INTERNED_TEXT, text);
    put_part(&packets->outer, list, &packets->inner);
}

void weir_packets_begin(struct weir_packets *packets, const struct weir_trace_reader *reader)
{
    static const char *const arguments[] = {"", "object", "direction", "offset", "size", "within"};
    for (uint64_t i = OBJECT; i < ARGUMENTS; i++)
        intern(packets, ARGUMENT_NAMES, i, arguments[i]);
    intern(packets, ARGUMENT_TEXTS, 1 + WEIR_READ, "read");
    intern(packets, ARGUMENT_TEXTS, 1 + WEIR_WRITE, "write");
    const char *name;
    for (int32_t i = 0; (name = weir_trace_function_name(reader, i)); i++) {
        uint64_t id = FIRST_FUNCTION + (uint64_t)i;
        intern(packets, CATEGORIES, id, weir_trace_function_layer(reader, i));
        intern(packets, EVENT_NAMES, id, name);
        intern(packets, ARGUMENT_TEXTS, id, name);
    }
    put_number(&packets->packet, PACKET_FLAGS, STATE_CLEARED);
    send_packet(packets, PACKET_INTERNED);
}

void weir_packets_process(struct weir_packets *packets, uint64_t track, const char *name)
{
    put_number(&packets->inner, OWNER_PID, track);
    put_text(packets, &packets->inner, PROCESS_NAME, name);
    put_number(&packets->outer, TRACK_UUID, track);
    put_part(&packets->outer, TRACK_PROCESS, &packets->inner);
    send_packet(packets, PACKET_TRACK);
}

void weir_packets_thread(struct weir_packets *packets, uint64_t track, uint64_t process,
                         const char *name)
{
    put_number(&packets->inner, OWNER_PID, process);
    put_number(&packets->inner, THREAD_TID, track);
    put_text(packets, &packets->inner, THREAD_NAME, name);
    put_number(&packets->outer, TRACK_UUID, track);
    put_part(&packets->outer, TRACK_THREAD, &packets->inner);
    send_packet(packets, PACKET_TRACK);
}

void weir_packets_lane(struct weir_packets *packets, uint64_t track, uint64_t thread)
{
    put_number(&packets->outer, TRACK_UUID, track);
    put_number(&packets->outer, TRACK_PARENT, thread);
    put_text(packets, &packets->outer, TRACK_NAME, "overlapping calls");
    send_packet(packets, PACKET_TRACK);
}

static void send_event(struct weir_packets *packets, uint64_t track, int64_t time, uint64_t type)
{
    put_number(&packets->outer, EVENT_TYPE, type);
    put_number(&packets->outer, EVENT_TRACK, track);
    put_number(&packets->packet, PACKET_TIME, (uint64_t)time);
    put_number(&packets->packet, PACKET_FLAGS, NEEDS_STATE);
    send_packet(packets, PACKET_EVENT);
}

static void put_argument(struct weir_packets *packets, uint64_t name, uint64_t kind, uint64_t value)
{
    put_number(&packets->inner, ARGUMENT_NAME_ID, name);
    put_number(&packets->inner, kind, value);
    put_part(&packets->outer, EVENT_ARGUMENT, &packets->inner);
}

static void put_object(struct weir_packets *packets, uint64_t id)
{
    size_t known = packets->objects.count, number = weir_index_add(&packets->objects, id);
    packets->out.failed |= number == WEIR_ABSENT;
    if (number == known) {
        const char *name = weir_log_find_name(packets->log, id);
        intern(packets, ARGUMENT_TEXTS, FIRST_OBJECT + number, name ? name : "");
        put_part(&packets->packet, PACKET_INTERNED, &packets->outer);
    }
    put_argument(packets, OBJECT, ARGUMENT_TEXT_ID, FIRST_OBJECT + number);
}

void weir_packets_enter(struct weir_packets *packets, uint64_t track,
                        const struct weir_traced_call *call)
{
    if (call->object)
        put_object(packets, call->object);
    if (call->direction != WEIR_DIRECTIONS)
        put_argument(packets, DIRECTION, ARGUMENT_TEXT_ID, 1 + call->direction);
    if (call->offset != WEIR_UNKNOWN)
        put_argument(packets, OFFSET, ARGUMENT_INTEGER, (uint64_t)call->offset);
    if (call->size != WEIR_UNKNOWN)
        put_argument(packets, SIZE, ARGUMENT_INTEGER, (uint64_t)call->size);
    if (call->enclosing != WEIR_UNKNOWN)
        put_argument(packets, ENCLOSING, ARGUMENT_TEXT_ID,
                     FIRST_FUNCTION + (uint64_t)call->enclosing);
    put_number(&packets->outer, EVENT_CATEGORY, FIRST_FUNCTION + (uint64_t)call->function);
    put_number(&packets->outer, EVENT_NAME_ID, FIRST_FUNCTION + (uint64_t)call->function);
    send_event(packets, track, call->start, SLICE_BEGIN);
}

void weir_packets_leave(struct weir_packets *packets, uint64_t track, int64_t time)
{
    send_event(packets, track, time, SLICE_END);
}

void weir_packets_instant(struct weir_packets *packets, uint64_t track, int64_t time,
                          const char *name)
{
    put_text(packets, &packets->outer, EVENT_NAME, name);
    send_event(packets, track, time, INSTANT);
}

void weir_packets_free(struct weir_packets *packets)
{
    free(packets->out.items);
    free(packets->packet.items);
    free(packets->outer.items);
    free(packets->inner.items);
    free(packets->text.items);
    weir_index_free(&packets->objects);
}

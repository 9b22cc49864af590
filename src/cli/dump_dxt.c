/* --dxt: the lines of darshan-dxt-parser. A trace without threads is printed as release 3.5.0 does,
 * and one with them as the releases that record them do. */
#include "cli/dump_trace.h"

#include <inttypes.h>

static void put_field(struct weir_text *out, const char *label, const char *value,
                      const char *otherwise)
{
    weir_text_put_string(out, label);
    weir_text_put_escaped(out, value ? value : otherwise);
}

void weir_dxt_begin_record(struct weir_trace *trace, size_t threads)
{
    const struct weir_log *log = trace->dump->log;
    const struct weir_dxt_record *record = trace->record;
    struct weir_text *out = &trace->dump->out;
    size_t mount = weir_log_find_mount(log, record->id);
    weir_text_print(out, "\n# DXT, file_id: %" PRIu64, record->id);
    put_field(out, ", file_name: ", weir_log_find_name(log, record->id), "(null)");
    weir_text_print(out, "\n# DXT, rank: %" PRId64, record->rank);
    put_field(out, ", hostname: ", record->host, "");
    if (threads)
        weir_text_print(out, "\n# DXT, number of threads: %zu", threads);
    weir_text_print(out, "\n# DXT, write_count: %" PRId64 ", read_count: %" PRId64,
                    record->counts[WEIR_WRITE], record->counts[WEIR_READ]);
    put_field(out, "\n# DXT, mnt_pt: ", weir_log_mount_path(log, mount), "UNKNOWN");
    put_field(out, ", fs_type: ", weir_log_mount_type(log, mount), "UNKNOWN");
    weir_text_put_string(out, "\n");
    if (trace->striping)
        weir_striping_describe(trace->striping, out);
    weir_text_print(out,
                    "# Module    Rank  Wt/Rd  Segment          Offset          Length"
                    "    Start(s)      End(s)%s%s\n",
                    trace->striping ? "   [OST]" : "", threads ? "   Pthread-ID" : "");
    weir_text_print(&trace->head, "%8s%8" PRId64, trace->is_posix ? "X_POSIX" : "X_MPIIO",
                    record->rank);
}

static bool begin_row(struct weir_trace *trace, struct weir_error *error)
{
    size_t threads = 0;
    if (trace->count && trace->events[0].thread != WEIR_UNKNOWN &&
        !weir_trace_count_threads(trace, &threads, error))
        return false;
    weir_dxt_begin_record(trace, threads);
    return true;
}

/* The end of a line. It seldom changes, so it is kept from one to the next. */
struct ending {
    int64_t thread;
    size_t length;
    char text[WEIR_TEXT_CHUNK];
};

static void set_ending(struct ending *ending, const struct weir_trace *trace, int64_t thread)
{
    const char *gap = trace->striping && trace->striping->count ? "   " : " ";
    *ending->text = '\n';
    int length = thread == WEIR_UNKNOWN ? 1
                                        : snprintf(ending->text, sizeof ending->text,
                                                   "%s%4" PRIu64 "\n", gap, (uint64_t)thread);
    ending->thread = thread;
    ending->length = (size_t)length;
}

bool weir_dxt_print(struct weir_trace *trace)
{
    struct weir_dump *dump = trace->dump;
    const struct weir_text head = trace->head;
    const char *direction = trace->events[0].direction == WEIR_WRITE ? "  write" : "   read";
    size_t gap = trace->events[0].thread != WEIR_UNKNOWN ? 2 : trace->is_posix ? 3 : 0;
    struct ending ending = {0};
    for (size_t i = 0; i < trace->count; i++) {
        const struct weir_trace_event *event = &trace->events[i];
        char *at = weir_dump_room(dump, head.count + 3 * (size_t)WEIR_NUMBER_ROOM);
        if (!at)
            return false;
        at = mempcpy(weir_put_chunks(at, head.items, head.count), direction, strlen("  write"));
        at = weir_put_aligned(at, trace->segment + (int64_t)i, 9);
        at = weir_put_aligned(at, event->offset, 16);
        at = weir_put_aligned(at, event->length, 16);
        at = weir_put_fixed(at, event->start, 12, 4);
        at = weir_put_fixed(at, event->end, 12, 4);
        weir_put_string(at, "   ");
        weir_text_end_at(&dump->out, at + gap);
        if (trace->striping &&
            weir_striping_put_targets(trace->striping, event, " [", "] [", &dump->out))
            weir_text_put_string(&dump->out, "]");
        if (i == 0 || event->thread != ending.thread)
            set_ending(&ending, trace, event->thread);
        if (!(at = weir_text_room(&dump->out, ending.length)))
            return false;
        weir_text_end_at(&dump->out, weir_put_chunks(at, ending.text, ending.length));
    }
    return true;
}

bool weir_dump_dxt(struct weir_dump *dump, const struct weir_section *section,
                   struct weir_error *error)
{
    static const struct weir_trace_printer printer = {begin_row, weir_dxt_print};
    return weir_trace_print(dump, section, &printer, error);
}

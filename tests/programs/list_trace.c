/* Prints a log's trace through libweirlog: a line for each call, or with a second argument, for
 * each run of calls that differ only in following one another through a file. */
#include "check.h"

#include <inttypes.h>
#include <weir/trace.h>

static struct weir_log *trace_log;
static struct weir_trace_reader *reader;
static struct weir_trace_thread from;
static struct weir_traced_call first;
static int64_t count;

static void print_run(void)
{
    if (!count)
        return;
    const char *object = first.object ? weir_log_find_name(trace_log, first.object) : "";
    printf("%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%s\t%s\t%s\t%s\t%c\t%" PRId64
           "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\n",
           from.rank, from.process, from.thread, from.stop,
           weir_trace_function_layer(reader, first.function),
           weir_trace_function_name(reader, first.function),
           first.enclosing < 0 ? "" : weir_trace_function_name(reader, first.enclosing), object,
           "rw-"[first.direction], first.offset, first.size, first.start, first.end, count);
}

static bool follows(const struct weir_trace_batch *batch, const struct weir_traced_call *call)
{
    return count && batch->from.thread == from.thread && call->function == first.function &&
           call->object == first.object && call->size == first.size &&
           call->offset == first.offset + count && call->start >= first.end;
}

int main(int argc, char **argv)
{
    struct weir_error error;
    struct weir_trace_batch batch;
    enum weir_step step;
    CHECK((trace_log = weir_log_open(argv[1], &error)) != NULL);
    CHECK((reader = weir_trace_reader_open(trace_log, NULL, &error)) != NULL);
    while ((step = weir_trace_reader_next(reader, &batch, &error)) == WEIR_STEP_ROW) {
        for (const struct weir_traced_call *call = batch.calls; batch.count--; call++) {
            if (argc <= 2 || !follows(&batch, call)) {
                print_run();
                from = batch.from;
                first = *call;
                count = 0;
            }
            first.end = call->end;
            count++;
        }
    }
    print_run();
    return step != WEIR_STEP_END;
}

/* A trace as batches with the columns of `weir query`'s events. */
#include "read.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
enum { RANK, PROCESS, THREAD, HOST, LAYER, FUNCTION, WITHIN, OPERATION, ID, NAME, OFFSET, LENGTH,
       START, END, COLUMNS };
/* clang-format on */

static const struct weir_array_column shape[COLUMNS] = {
    [RANK] = {WEIR_ARRAY_INTEGER, "rank", "The rank that called."},
    [PROCESS] = {WEIR_ARRAY_INTEGER, "process", "Its PROCESS_NUMBER."},
    [THREAD] = {WEIR_ARRAY_INTEGER, "thread", "Its thread's id."},
    [HOST] = {WEIR_ARRAY_TEXT, "host", "Its machine."},
    [LAYER] = {WEIR_ARRAY_TEXT, "layer", "Such as POSIX or MPI-IO."},
    [FUNCTION] = {WEIR_ARRAY_TEXT, "function", "What it called."},
    [WITHIN] = {WEIR_ARRAY_TEXT, "within", "The function that this was called from."},
    [OPERATION] = {WEIR_ARRAY_TEXT, "operation", "read or write, if data moved."},
    [ID] = {WEIR_ARRAY_ID, "id", "The record id of the file or other object."},
    [NAME] = {WEIR_ARRAY_TEXT, "name", "That object's name."},
    [OFFSET] = {WEIR_ARRAY_INTEGER, "offset", "Where in it the call began."},
    [LENGTH] = {WEIR_ARRAY_INTEGER, "length", "The bytes that moved."},
    [START] = {WEIR_ARRAY_REAL, "start_seconds", "When it began, since the job did."},
    [END] = {WEIR_ARRAY_REAL, "end_seconds", "When it ended."},
};

enum { MEMOS = 256 };

struct weir_batches {
    pthread_mutex_t lock;
    struct weir_shared_log *shared;
    struct weir_trace_reader *reader;
    size_t size;
    struct weir_trace_batch pending;
    enum weir_step step;
    struct weir_error failure;
    /* Recent codes of this batch, by the number that the text came from, so that few calls hash
     * any text. */
    struct memo {
        uint64_t key;
        int32_t code;
        bool is_set;
    } memos[COLUMNS][MEMOS];
};

struct weir_array *weir_batches_shape(void)
{
    struct weir_array *table = weir_array_new_table();
    for (size_t i = 0; table && i < COLUMNS; i++)
        if (!weir_array_add_column(table, shape[i])) {
            weir_array_drop(table);
            return NULL;
        }
    return table;
}

struct weir_batches *weir_batches_open(struct weir_shared_log *shared,
                                       const struct weir_trace_filter *filter, size_t size,
                                       struct weir_error *error)
{
    struct weir_batches *batches = calloc(1, sizeof *batches);
    if (!batches) {
        weir_fail_memory(error);
        return NULL;
    }
    pthread_mutex_init(&batches->lock, NULL);
    shared->holders++;
    batches->shared = shared;
    batches->size = size;
    batches->step = WEIR_STEP_ROW;
    batches->reader = weir_trace_reader_open(shared->log, filter, error);
    if (batches->reader)
        return batches;
    weir_batches_close(batches);
    return NULL;
}

void weir_batches_close(struct weir_batches *batches)
{
    if (!batches)
        return;
    weir_trace_reader_close(batches->reader);
    weir_shared_log_drop(batches->shared);
    pthread_mutex_destroy(&batches->lock);
    free(batches);
}

static const char *text_of(const struct weir_batches *batches, int column, uint64_t key)
{
    static const char *const operations[] = {"read", "write", NULL};
    switch (column) {
    case LAYER:
        return weir_trace_function_layer(batches->reader, (int32_t)key);
    case OPERATION:
        return operations[key];
    case NAME:
        return weir_log_find_name(batches->shared->log, key);
    default:
        return weir_trace_function_name(batches->reader, (int32_t)key);
    }
}

static inline bool set_text(struct weir_batches *batches, struct weir_array **columns, int column,
                            size_t row, uint64_t key)
{
    struct memo *memo = &batches->memos[column][key % MEMOS];
    if (!memo->is_set || memo->key != key) {
        *memo = (struct memo){.key = key, .is_set = true};
        if (!weir_array_encode(columns[column], text_of(batches, column, key), &memo->code))
            return false;
    }
    ((int32_t *)columns[column]->values)[row] = memo->code;
    return true;
}

static int64_t amount(int64_t value)
{
    return value < 0 ? WEIR_UNKNOWN : value;
}

static bool add_calls(struct weir_batches *batches, struct weir_array *table, size_t count)
{
    const struct weir_trace_thread *from = &batches->pending.from;
    struct weir_array **columns = table->children.items;
    size_t row = table->length;
    int32_t host;
    if (!weir_array_add_rows(table, count) || !weir_array_encode(columns[HOST], from->host, &host))
        return false;
    const struct weir_traced_call *call = batches->pending.calls;
    for (; row < table->length; row++, call++) {
        struct weir_trace_event event = weir_dxt_event(call);
        ((int64_t *)columns[RANK]->values)[row] = from->rank;
        ((int64_t *)columns[PROCESS]->values)[row] = from->process;
        ((int64_t *)columns[THREAD]->values)[row] = from->thread;
        ((int32_t *)columns[HOST]->values)[row] = host;
        ((uint64_t *)columns[ID]->values)[row] = call->object;
        ((int64_t *)columns[OFFSET]->values)[row] = amount(event.offset);
        ((int64_t *)columns[LENGTH]->values)[row] = amount(event.length);
        ((double *)columns[START]->values)[row] = event.start;
        ((double *)columns[END]->values)[row] = event.end;
        if (!set_text(batches, columns, LAYER, row, (uint64_t)call->function) ||
            !set_text(batches, columns, FUNCTION, row, (uint64_t)call->function) ||
            !set_text(batches, columns, WITHIN, row, (uint64_t)call->enclosing) ||
            !set_text(batches, columns, OPERATION, row, call->direction) ||
            !set_text(batches, columns, NAME, row, call->object))
            return false;
    }
    batches->pending.calls = call;
    batches->pending.count -= count;
    return true;
}

/* A failure is final, so that going on past it can never look like a sound end. */
struct weir_array *weir_batches_next(struct weir_batches *batches, struct weir_error *error)
{
    struct weir_array *table = weir_batches_shape();
    pthread_mutex_lock(&batches->lock);
    memset(batches->memos, 0, sizeof batches->memos);
    bool has_memory = table;
    while (has_memory && batches->step == WEIR_STEP_ROW && table->length < batches->size) {
        size_t count = batches->pending.count, room = batches->size - table->length;
        if (count)
            has_memory = add_calls(batches, table, count < room ? count : room);
        else
            batches->step =
                weir_trace_reader_next(batches->reader, &batches->pending, &batches->failure);
    }
    if (!has_memory) {
        batches->step = WEIR_STEP_FAILED;
        weir_fail_memory(&batches->failure);
    }
    if (batches->step == WEIR_STEP_FAILED) {
        *error = batches->failure;
        weir_array_drop(table);
        table = NULL;
    }
    pthread_mutex_unlock(&batches->lock);
    return table;
}

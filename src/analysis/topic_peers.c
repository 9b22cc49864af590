/* The topic `peers`: the traffic from each rank to each other. */
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "base/amount.h"
#include "base/error.h"
#include "weir/format.h"

#include <stdlib.h>

enum { SHARE, BYTES, MESSAGES, MEAN, FROM, TO };

static const struct weir_column columns[] = {
    [SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [BYTES] = {"bytes", "Bytes", WEIR_COLUMN_BYTES},
    [MESSAGES] = {"messages", "Messages", WEIR_COLUMN_COUNT},
    [MEAN] = {"mean_bytes", "Mean size", WEIR_COLUMN_BYTES},
    [FROM] = {"from", "From", WEIR_COLUMN_NUMBER},
    [TO] = {"to", "To", WEIR_COLUMN_NUMBER},
    {0},
};

struct pair {
    int64_t from, to, messages, bytes;
};

struct peers {
    WEIR_VECTOR(struct pair) pairs;
    struct pair row;
    int64_t bytes;
};

static bool take(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)cursor;
    struct peers *peers = context;
    /* A persistent request names its peer, but may never be started. */
    if (peers->row.messages <= 0)
        return true;
    struct pair *pair = weir_vector_add(&peers->pairs, 1);
    if (!pair)
        return weir_fail_memory(error);
    *pair = peers->row;
    weir_add_count(&peers->bytes, pair->bytes);
    return true;
}

static int ascending(int64_t first, int64_t second)
{
    return (first > second) - (first < second);
}

static int by_ranks(const void *first, const void *second)
{
    const struct pair *a = first, *b = second;
    return a->from != b->from ? ascending(a->from, b->from) : ascending(a->to, b->to);
}

static int by_weight(const void *first, const void *second)
{
    const struct pair *a = first, *b = second;
    int order = ascending(b->bytes, a->bytes);
    order = order ? order : ascending(b->messages, a->messages);
    return order ? order : by_ranks(a, b);
}

/* What a rank sends is in its own record, and what another gets from it is in that one's. */
static size_t join_equals(struct pair *pairs, size_t count)
{
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (by_ranks(&pairs[last], &pairs[i])) {
            pairs[++last] = pairs[i];
        } else {
            weir_add_count(&pairs[last].messages, pairs[i].messages);
            weir_add_count(&pairs[last].bytes, pairs[i].bytes);
        }
    }
    return last + 1;
}

/* The pairs must be in order of rank. */
static void note_pattern(struct weir_table *table, const struct peers *peers)
{
    const struct pair *pairs = peers->pairs.items;
    struct pair heaviest = {.bytes = -1};
    int64_t senders = 0, widest = 0;
    for (size_t i = 0, start = 0; i < table->row_count; start = i, senders++) {
        struct pair sender = {.from = pairs[i].from};
        for (; i < table->row_count && pairs[i].from == sender.from; i++)
            weir_add_count(&sender.bytes, pairs[i].bytes);
        widest = (int64_t)(i - start) > widest ? (int64_t)(i - start) : widest;
        heaviest = sender.bytes > heaviest.bytes ? sender : heaviest;
    }
    weir_prose_note(&table->prose, "pattern",
                    "%s sent %s, each to at most %s. Rank %s sent the most, %s. Collectives are "
                    "left out, but for those among neighbours.",
                    weir_prose_count(&table->prose, senders, "rank", "ranks"),
                    weir_format_bytes((double)peers->bytes).text,
                    weir_prose_count(&table->prose, widest, "peer", "peers"),
                    weir_format_count(heaviest.from).text,
                    weir_format_bytes((double)heaviest.bytes).text);
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    static const struct weir_field fields[] = {WEIR_FIELD("FROM", pair, from),
                                               WEIR_FIELD("TO", pair, to),
                                               WEIR_FIELD("MESSAGES", pair, messages),
                                               WEIR_FIELD("BYTES", pair, bytes),
                                               {0}};
    struct peers *peers = table->state;
    struct weir_scan scan = {"PEER", "PEER_", WEIR_RECORDS, fields, &peers->row, take, peers};
    if (!weir_scan_run(table->log, &scan, error))
        return false;
    if (!peers->pairs.count)
        return true;
    qsort(peers->pairs.items, peers->pairs.count, sizeof(struct pair), by_ranks);
    table->row_count = join_equals(peers->pairs.items, peers->pairs.count);
    note_pattern(table, peers);
    qsort(peers->pairs.items, table->row_count, sizeof(struct pair), by_weight);
    return true;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct peers *peers = table->state;
    const struct pair *pair = &peers->pairs.items[index];
    cells[SHARE] = weir_real_cell(weir_ratio((double)pair->bytes, (double)peers->bytes));
    cells[BYTES] = weir_integer_cell(pair->bytes);
    cells[MESSAGES] = weir_integer_cell(pair->messages);
    cells[MEAN] = weir_integer_cell(pair->bytes < 0 ? WEIR_UNKNOWN : pair->bytes / pair->messages);
    cells[FROM] = weir_integer_cell(pair->from);
    cells[TO] = weir_integer_cell(pair->to);
}

static void release(void *state)
{
    free(((struct peers *)state)->pairs.items);
}

const struct weir_topic weir_topic_peers = {
    .name = "peers",
    .description = "Who sends to whom, in world ranks: messages and bytes.",
    .absence = "The log has no record of messages between ranks.",
    .columns = columns,
    .state_size = sizeof(struct peers),
    .load = load,
    .fill = fill,
    .release = release,
};

/* The topic `processes`: the job's tree, with the branch that spent longest in I/O first. */
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "base/amount.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
enum { NUMBER, PARENT, PID, HOST, ROLE, RANK, START, ELAPSED, CPU, IO, BYTES,
       MEMORY = BYTES + WEIR_DIRECTIONS, ENDING, STATUS, CALL, CALL_FILE, COMMAND };
/* clang-format on */

static const struct weir_column columns[] = {
    [NUMBER] = {"number", NULL, WEIR_COLUMN_NUMBER},
    [PARENT] = {"parent", NULL, WEIR_COLUMN_NUMBER},
    [PID] = {"pid", "PID", WEIR_COLUMN_NUMBER},
    [HOST] = {"host", NULL, WEIR_COLUMN_TEXT},
    [ROLE] = {"role", NULL, WEIR_COLUMN_TEXT},
    [RANK] = {"rank", "Rank", WEIR_COLUMN_NUMBER},
    [START] = {"start_seconds", NULL, WEIR_COLUMN_SECONDS},
    [ELAPSED] = {"elapsed_seconds", "Elapsed", WEIR_COLUMN_SECONDS},
    [CPU] = {"cpu_seconds", "CPU", WEIR_COLUMN_SECONDS},
    [IO] = {"io_seconds", "In I/O", WEIR_COLUMN_SECONDS},
    [BYTES + WEIR_READ] = {"bytes_read", "Read", WEIR_COLUMN_BYTES},
    [BYTES + WEIR_WRITE] = {"bytes_written", "Written", WEIR_COLUMN_BYTES},
    [MEMORY] = {"peak_memory", "Memory", WEIR_COLUMN_BYTES},
    [ENDING] = {"ending", "Ending", WEIR_COLUMN_TEXT},
    [STATUS] = {"status", "Status", WEIR_COLUMN_NUMBER},
    [CALL] = {"call", NULL, WEIR_COLUMN_TEXT},
    [CALL_FILE] = {"call_file", NULL, WEIR_COLUMN_TEXT},
    [COMMAND] = {"command", "Command", WEIR_COLUMN_TEXT},
    {0},
};

struct node {
    const char *command, *host, *role, *ending, *call, *call_file;
    int64_t parent, pid, rank, status, memory, bytes[WEIR_DIRECTIONS];
    double start, end, cpu, io;
    double cost;        /* the most I/O time of any process in its branch */
    size_t size;        /* of its branch */
    size_t depth, next; /* `next` is the place for the next of its children */
};

static const struct weir_field fields[] = {
    WEIR_FIELD("PARENT", node, parent),
    WEIR_FIELD("PID", node, pid),
    WEIR_FIELD("HOST", node, host),
    WEIR_FIELD("ROLE", node, role),
    WEIR_FIELD("ENDING", node, ending),
    WEIR_FIELD("STATUS", node, status),
    WEIR_FIELD("CALL", node, call),
    WEIR_FIELD("CALL_FILE", node, call_file),
    WEIR_FIELD("PEAK_MEMORY", node, memory),
    WEIR_FIELD("BYTES_READ", node, bytes[WEIR_READ]),
    WEIR_FIELD("BYTES_WRITTEN", node, bytes[WEIR_WRITE]),
    WEIR_FIELD("F_START_TIMESTAMP", node, start),
    WEIR_FIELD("F_END_TIMESTAMP", node, end),
    WEIR_FIELD("F_USER_TIME", node, cpu),
    WEIR_FIELD("F_SYSTEM_TIME", node, cpu),
    WEIR_FIELD("F_IO_TIME", node, io),
    {0},
};

struct tree {
    struct node row;
    WEIR_VECTOR(struct node) nodes;
    size_t *order;
};

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct weir_table *table = context;
    struct tree *tree = table->state;
    struct node *node = weir_vector_add(&tree->nodes, 1);
    if (!node)
        return weir_fail_memory(error);
    *node = tree->row;
    weir_scan_keep_texts(fields, node, &table->prose);
    node->command = weir_log_find_name(table->log, weir_cursor_id(cursor));
    node->rank = weir_cursor_rank(cursor);
    node->cost = node->io;
    node->size = 1;
    /* A parent comes before its children, so there can be no cycle. */
    if ((uint64_t)node->parent >= tree->nodes.count - 1)
        node->parent = WEIR_UNKNOWN;
    return true;
}

/* No branch costs more than its parent's, so this too puts a parent before its children. */
static int by_cost(const void *first, const void *second, void *context)
{
    const struct node *nodes = context;
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    int order = weir_descending(nodes[a].cost, nodes[b].cost);
    return order ? order : (a > b) - (a < b);
}

/* Gives each branch a run of places within its parent's, without recursion. */
static void arrange(struct tree *tree, size_t *sorted)
{
    struct node *nodes = tree->nodes.items;
    size_t count = tree->nodes.count, next_root = 0;
    for (size_t i = count; i-- > 0;) {
        sorted[i] = i;
        if (nodes[i].parent < 0)
            continue;
        struct node *parent = &nodes[nodes[i].parent];
        parent->size += nodes[i].size;
        parent->cost = fmax(parent->cost, nodes[i].cost);
    }
    qsort_r(sorted, count, sizeof *sorted, by_cost, nodes);
    for (size_t i = 0; i < count; i++) {
        struct node *node = &nodes[sorted[i]];
        size_t *next = node->parent < 0 ? &next_root : &nodes[node->parent].next;
        node->depth = node->parent < 0 ? 0 : nodes[node->parent].depth + 1;
        node->next = *next + 1;
        tree->order[*next] = sorted[i];
        *next += node->size;
    }
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct tree *tree = table->state;
    struct weir_scan scan = {"PROCESS",  "PROCESS_", WEIR_RECORDS, fields,
                             &tree->row, take_row,   table};
    if (!weir_scan_run(table->log, &scan, error))
        return false;
    size_t count = table->row_count = tree->nodes.count;
    if (!count)
        return true;
    if (!(tree->order = calloc(2 * count, sizeof *tree->order)))
        return weir_fail_memory(error);
    arrange(tree, tree->order + count);
    return true;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct tree *tree = table->state;
    const struct node *node = &tree->nodes.items[tree->order[index]];
    table->row.depth = node->depth;
    cells[NUMBER] = weir_integer_cell((int64_t)tree->order[index]);
    if (node->parent >= 0)
        cells[PARENT] = weir_integer_cell(node->parent);
    cells[PID] = weir_integer_cell(node->pid);
    cells[HOST] = weir_text_cell(node->host);
    cells[ROLE] = weir_text_cell(node->role);
    if (strcmp(node->role, "rank") == 0)
        cells[RANK] = weir_integer_cell(node->rank);
    cells[START] = weir_real_cell(node->start);
    cells[ELAPSED] = weir_real_cell(node->start < 0 ? WEIR_UNKNOWN : node->end - node->start);
    cells[CPU] = weir_real_cell(node->cpu);
    cells[IO] = weir_real_cell(node->io);
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        cells[BYTES + way] = weir_integer_cell(node->bytes[way]);
    cells[MEMORY] = weir_integer_cell(node->memory);
    cells[ENDING] = weir_text_cell(node->ending);
    cells[STATUS] = weir_integer_cell(node->status);
    cells[CALL] = weir_text_cell(node->call);
    cells[CALL_FILE] = weir_text_cell(node->call_file);
    cells[COMMAND] = weir_text_cell(node->command);
    if (*node->call)
        weir_table_add_line(table,
                            weir_prose_text(&table->scratch, "was in %s%s%s", node->call,
                                            *node->call_file ? " on " : "", node->call_file));
}

static void release(void *state)
{
    struct tree *tree = state;
    free(tree->nodes.items);
    free(tree->order);
}

const struct weir_topic weir_topic_processes = {
    .name = "processes",
    .description = "The tree of processes: time, bytes, memory and how each ended.",
    .absence = "The log has no record of processes. Only logs from weir run do.",
    .columns = columns,
    .state_size = sizeof(struct tree),
    .load = load,
    .fill = fill,
    .release = release,
};

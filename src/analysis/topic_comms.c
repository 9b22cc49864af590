/* The topic `comms`: each communicator, put together from its members' records. */
#include "analysis/members.h"
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "base/amount.h"
#include "base/error.h"
#include "base/index.h"

#include <stdlib.h>

enum {
    SECONDS,
    MESSAGES,
    COLLECTIVES,
    BYTES,
    MADE,
    SIZE,
    REMOTE_SIZE,
    NAME,
    ORIGIN,
    PARENT,
    RECORD,
    MEMBERS
};

static const struct weir_column columns[] = {
    [SECONDS] = {"seconds", "Time", WEIR_COLUMN_SECONDS},
    [MESSAGES] = {"messages", "Messages", WEIR_COLUMN_COUNT},
    [COLLECTIVES] = {"collectives", "Collectives", WEIR_COLUMN_COUNT},
    [BYTES] = {"bytes", "Bytes", WEIR_COLUMN_BYTES},
    [MADE] = {"creations", "Made", WEIR_COLUMN_COUNT},
    [SIZE] = {"size", "Size", WEIR_COLUMN_COUNT},
    [REMOTE_SIZE] = {"remote_size", "Remote", WEIR_COLUMN_COUNT},
    [NAME] = {"name", "Name", WEIR_COLUMN_TEXT},
    [ORIGIN] = {"origin", "Made by", WEIR_COLUMN_TEXT},
    [PARENT] = {"parent", "From", WEIR_COLUMN_TEXT},
    [RECORD] = {"record", NULL, WEIR_COLUMN_TEXT},
    [MEMBERS] = {"members", "Members", WEIR_COLUMN_TEXT},
    {0},
};

struct row {
    const char *name, *origin;
    int64_t size, remote_size, side, place, creations, messages, collectives, bytes;
    double seconds;
};

static const struct weir_field fields[] = {
    WEIR_FIELD("NAME", row, name),
    WEIR_FIELD("ORIGIN", row, origin),
    WEIR_FIELD("SIZE", row, size),
    WEIR_FIELD("REMOTE_SIZE", row, remote_size),
    WEIR_FIELD("SIDE", row, side),
    WEIR_FIELD("RANK", row, place),
    WEIR_FIELD("CREATIONS", row, creations),
    WEIR_FIELD("MESSAGES", row, messages),
    WEIR_FIELD("COLLECTIVES", row, collectives),
    WEIR_FIELD("BYTES", row, bytes),
    WEIR_FIELD("F_TIME", row, seconds),
    {0},
};

struct comm {
    uint64_t id, parent;
    const char *name, *origin; /* or NULL */
    int64_t creations, messages, collectives, bytes;
    double seconds;
    struct weir_members sides[2];
    bool is_mixed; /* two ranks claim one place */
};

struct comms {
    WEIR_VECTOR(struct comm) each;
    struct weir_index numbers;
    struct row row;
    int parent_counter;
};

static bool take(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct weir_table *table = context;
    struct comms *comms = table->state;
    const struct row *row = &comms->row;
    struct comm *comm =
        weir_index_item(&comms->numbers, &comms->each, weir_cursor_id(cursor), NULL);
    if (!comm)
        return weir_fail_memory(error);
    comm->id = weir_cursor_id(cursor);
    if (!comm->parent)
        comm->parent = (uint64_t)weir_cursor_values(cursor)[comms->parent_counter].integer;
    if (!comm->name && *row->name)
        comm->name = weir_prose_text(&table->prose, "%s", row->name);
    if (!comm->origin && *row->origin)
        comm->origin = weir_prose_text(&table->prose, "%s", row->origin);
    comm->creations = row->creations > comm->creations ? row->creations : comm->creations;
    weir_add_count(&comm->messages, row->messages);
    weir_add_count(&comm->collectives, row->collectives);
    weir_add_count(&comm->bytes, row->bytes);
    weir_add_seconds(&comm->seconds, row->seconds);
    if (row->size <= 0 || row->place < 0 || row->place >= row->size || weir_cursor_rank(cursor) < 0)
        return true;
    struct weir_members *side = &comm->sides[row->side == 1];
    struct weir_member *member = weir_vector_add(&side->each, 1);
    if (!member)
        return weir_fail_memory(error);
    *member = (struct weir_member){row->place, weir_cursor_rank(cursor)};
    side->size = row->size;
    if (row->remote_size > 0)
        comm->sides[row->side != 1].size = row->remote_size;
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct comm *a = first, *b = second;
    int order = weir_descending(a->seconds, b->seconds);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* The side with the lowest leader comes first, and one that is outside the job last. */
static void order_members(struct comm *comm)
{
    struct weir_members *sides = comm->sides;
    for (int i = 0; i < 2; i++)
        comm->is_mixed |= !weir_members_sort(&sides[i]);
    if (sides[1].each.count &&
        (!sides[0].each.count || sides[1].each.items->rank < sides[0].each.items->rank)) {
        struct weir_members first = sides[1];
        sides[1] = sides[0];
        sides[0] = first;
    }
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct comms *comms = table->state;
    struct weir_scan scan = {"COMM", "COMM_", WEIR_RECORDS, fields, &comms->row, take, table};
    comms->parent_counter =
        weir_scan_counter(weir_scan_module(table->log, "COMM"), "COMM_", "PARENT");
    if (comms->parent_counter >= 0 && !weir_scan_run(table->log, &scan, error))
        return false;
    if ((table->row_count = comms->each.count))
        qsort(comms->each.items, comms->each.count, sizeof *comms->each.items, by_cost);
    weir_index_free(&comms->numbers);
    comms->numbers = (struct weir_index){0};
    for (size_t i = 0; i < comms->each.count; i++) {
        order_members(&comms->each.items[i]);
        if (weir_index_add(&comms->numbers, comms->each.items[i].id) == WEIR_ABSENT)
            return weir_fail_memory(error);
    }
    return true;
}

static const char *label(struct weir_table *table, size_t index)
{
    const char *name = ((struct comms *)table->state)->each.items[index].name;
    return name ? name : weir_prose_text(&table->scratch, "#%zu", index + 1);
}

static const char *members_of(const struct comm *comm, struct weir_prose *prose)
{
    const char *near = weir_members_text(&comm->sides[0], prose);
    if (comm->sides[1].size)
        near = weir_prose_text(prose, "%s | %s", near, weir_members_text(&comm->sides[1], prose));
    if (!comm->is_mixed)
        return near;
    return weir_prose_text(prose, "%s %s", comm->sides[0].size == 1 ? "each of" : "several among",
                           near);
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct comms *comms = table->state;
    const struct comm *comm = &comms->each.items[index];
    size_t parent = weir_index_find(&comms->numbers, comm->parent);
    cells[SECONDS] = weir_real_cell(comm->seconds);
    cells[MESSAGES] = weir_integer_cell(comm->messages);
    cells[COLLECTIVES] = weir_integer_cell(comm->collectives);
    cells[BYTES] = weir_integer_cell(comm->bytes);
    cells[SIZE] = weir_integer_cell(comm->sides[0].size ? comm->sides[0].size : WEIR_UNKNOWN);
    cells[NAME] = weir_text_cell(label(table, index));
    cells[ORIGIN] = weir_text_cell(comm->origin);
    cells[RECORD] = weir_text_cell(weir_log_find_name(table->log, comm->id));
    cells[MEMBERS] = weir_text_cell(members_of(comm, &table->scratch));
    if (comm->origin)
        cells[MADE] = weir_integer_cell(comm->creations);
    if (comm->sides[1].size)
        cells[REMOTE_SIZE] = weir_integer_cell(comm->sides[1].size);
    if (parent != WEIR_ABSENT)
        cells[PARENT] = weir_text_cell(label(table, parent));
}

static void release(void *state)
{
    struct comms *comms = state;
    for (size_t i = 0; i < comms->each.count; i++)
        for (int side = 0; side < 2; side++)
            free(comms->each.items[i].sides[side].each.items);
    free(comms->each.items);
    weir_index_free(&comms->numbers);
}

const struct weir_topic weir_topic_comms = {
    .name = "comms",
    .description = "Each communicator: its origin, members and traffic.",
    .absence = "The log has no record of communicators.",
    .columns = columns,
    .state_size = sizeof(struct comms),
    .load = load,
    .fill = fill,
    .release = release,
};

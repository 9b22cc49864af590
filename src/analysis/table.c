/* Makes the table of any topic, and hands out its rows. */
#include "analysis/origin.h"
#include "analysis/topic.h"
#include "base/error.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const struct weir_topic *const topics[] = {
#define WEIR_TOPIC(name) &weir_topic_##name,
#include "analysis/topics.def"
};

const struct weir_topic *weir_topic_at(size_t index)
{
    return index < sizeof topics / sizeof(void *) ? topics[index] : NULL;
}

const struct weir_topic *weir_topic_find(const char *name)
{
    const struct weir_topic *topic;
    for (size_t i = 0; (topic = weir_topic_at(i)) && strcmp(topic->name, name) != 0;)
        i++;
    return topic;
}

const char *weir_topic_name(const struct weir_topic *topic)
{
    return topic->name;
}

const char *weir_topic_description(const struct weir_topic *topic)
{
    return topic->description;
}

const char *weir_topic_parts(const struct weir_topic *topic)
{
    return topic->parts;
}

const struct weir_column *weir_topic_column(const struct weir_topic *topic, size_t index)
{
    for (const struct weir_column *column = topic->columns; column->key; column++)
        if (index-- == 0)
            return column;
    return NULL;
}

size_t weir_topic_column_number(const struct weir_topic *topic, const char *key)
{
    size_t number = 0;
    while (strcmp(topic->columns[number].key, key) != 0)
        number++;
    return number;
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    enum weir_trailer_state trailer = weir_log_trailer(table->log);
    if (trailer != WEIR_TRAILER_LOST && !weir_log_verify(table->log, error))
        return false;
    if (!table->topic->load(table, error))
        return false;
    if (!table->row_count) {
        table->prose.notes.count = 0; /* they explain rows */
        weir_prose_note(&table->prose, "no-data", "%s", table->topic->absence);
    }
    if (trailer == WEIR_TRAILER_LOST)
        weir_prose_note(&table->prose, "lost-trailer",
                        "The log has lost its trailer, and with it all that Darshan's format has "
                        "no room for.");
    weir_origin_note_gaps(table->log, &table->prose);
    return !table->prose.lacks_memory || weir_fail_memory(error);
}

struct weir_table *weir_table_new(const struct weir_log *log, const struct weir_topic *topic,
                                  struct weir_error *error)
{
    if (!topic) {
        weir_fail(error, "no such topic");
        return NULL;
    }
    assert(!weir_topic_column(topic, WEIR_MOST_COLUMNS));
    struct weir_table *table = calloc(1, sizeof *table);
    if (!table || !(table->state = calloc(1, topic->state_size))) {
        free(table);
        weir_fail_memory(error);
        return NULL;
    }
    table->log = log;
    table->topic = topic;
    if (load(table, error))
        return table;
    weir_table_free(table);
    return NULL;
}

void weir_table_free(struct weir_table *table)
{
    if (!table)
        return;
    if (table->topic->release)
        table->topic->release(table->state);
    free(table->state);
    free(table->lines.items);
    weir_prose_free(&table->prose);
    weir_prose_free(&table->scratch);
    free(table);
}

const struct weir_topic *weir_table_topic(const struct weir_table *table)
{
    return table->topic;
}

const struct weir_note *weir_table_note(const struct weir_table *table, size_t index)
{
    return index < table->prose.notes.count ? &table->prose.notes.items[index] : NULL;
}

size_t weir_table_row_count(const struct weir_table *table)
{
    return table->row_count;
}

static struct weir_cell *blank_cells(struct weir_table *table, size_t place)
{
    return memset(table->cells[place], 0, sizeof table->cells[place]);
}

struct weir_cell *weir_table_add_part(struct weir_table *table)
{
    size_t part = table->row.part_count++;
    assert(part < WEIR_MOST_PARTS);
    struct weir_cell *cells = blank_cells(table, 1 + part);
    table->parts[part] = (struct weir_row){cells, .depth = table->row.depth + 1};
    return cells;
}

void weir_table_add_line(struct weir_table *table, const char *line)
{
    const char **slot = weir_vector_add(&table->lines, 1);
    table->scratch.lacks_memory |= !slot;
    if (slot)
        *slot = line;
}

const struct weir_row *weir_table_row(struct weir_table *table, size_t index,
                                      struct weir_error *error)
{
    if (index >= table->row_count) {
        weir_fail(error, "the table of %s has no row %zu", table->topic->name, index);
        return NULL;
    }
    weir_prose_free(&table->scratch);
    table->lines.count = 0;
    struct weir_cell *cells = blank_cells(table, 0);
    table->row = (struct weir_row){cells, .parts = table->parts};
    table->topic->fill(table, index, cells);
    table->row.lines = table->lines.items;
    table->row.line_count = table->lines.count;
    if (!table->scratch.lacks_memory)
        return &table->row;
    weir_fail_memory(error);
    return NULL;
}

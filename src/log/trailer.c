/* The names and columns of the trailer's tables, for writer and reader alike. */
#include "log/trailer.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    struct weir_column columns[9]; /* until one without a name */
} fixed_tables[WEIR_TABLE_RECORDS] = {
    [WEIR_TABLE_JOB] = {"job", {{"command", WEIR_AS_TEXT}, {"metadata", WEIR_AS_TEXT}}},
    [WEIR_TABLE_MOUNT] = {"mount", {{"path", WEIR_AS_TEXT}, {"type", WEIR_AS_TEXT}}},
    [WEIR_TABLE_NAME] = {"name", {{"id", WEIR_AS_WORD}, {"name", WEIR_AS_TEXT}}},
    [WEIR_TABLE_CALLS] = {"trace",
                          {{"function", WEIR_AS_VARINT},
                           {"enclosing", WEIR_AS_VARINT},
                           {"direction", WEIR_AS_VARINT},
                           {"object", WEIR_AS_VARINT},
                           {"offset", WEIR_AS_VARINT},
                           {"size", WEIR_AS_VARINT},
                           {"gap", WEIR_AS_VARINT},
                           {"duration", WEIR_AS_VARINT}}},
    [WEIR_TABLE_GROUPS] = {"trace.group",
                           {{"stream", WEIR_AS_VARINT},
                            {"start", WEIR_AS_VARINT},
                            {"end", WEIR_AS_VARINT},
                            {"layers", WEIR_AS_WORD}}},
    [WEIR_TABLE_STREAMS] = {"trace.stream",
                            {{"process", WEIR_AS_VARINT},
                             {"rank", WEIR_AS_VARINT},
                             {"thread", WEIR_AS_VARINT},
                             {"stop", WEIR_AS_VARINT}}},
    [WEIR_TABLE_FUNCTIONS] = {"trace.function", {{"name", WEIR_AS_TEXT}, {"layer", WEIR_AS_TEXT}}},
};

static const struct weir_column keys[WEIR_KEYS] = {
    [WEIR_KEY_PROCESS] = {"process", WEIR_AS_VARINT},
    [WEIR_KEY_ID] = {"id", WEIR_AS_WORD},
    [WEIR_KEY_RANK] = {"rank", WEIR_AS_VARINT},
};

const struct weir_module *weir_table_module(int table)
{
    return &weir_modules[(table - WEIR_TABLE_RECORDS) % WEIR_MODULES];
}

static const char *stem_of(int table)
{
    return table < WEIR_TABLE_RECORDS ? fixed_tables[table].name : weir_table_module(table)->name;
}

static const char *ending_of(int table)
{
    return table < WEIR_TABLE_DETAIL ? "" : ".detail";
}

void weir_table_name(int table, char name[WEIR_LONGEST_TABLE_NAME])
{
    snprintf(name, WEIR_LONGEST_TABLE_NAME, "%s%s", stem_of(table), ending_of(table));
}

int weir_table_find(const char *name)
{
    for (int table = 0; table < WEIR_TABLES; table++) {
        const char *stem = stem_of(table);
        if (*name == *stem && strncmp(name, stem, strlen(stem)) == 0 &&
            strcmp(name + strlen(stem), ending_of(table)) == 0)
            return table;
    }
    return -1;
}

static enum weir_encoding encoding_of(const struct weir_counter *counter)
{
    if (counter->type == WEIR_TYPE_INTEGER)
        return counter->unit == WEIR_UNIT_ID ? WEIR_AS_WORD : WEIR_AS_VARINT;
    return counter->type == WEIR_TYPE_REAL ? WEIR_AS_DOUBLE : WEIR_AS_TEXT;
}

void weir_table_layout(int table, struct weir_layout *layout)
{
    struct weir_column *next = layout->columns;
    if (table < WEIR_TABLE_RECORDS) {
        for (const struct weir_column *each = fixed_tables[table].columns; each->name; each++)
            *next++ = *each;
        layout->key_count = (int)(next - layout->columns);
    } else {
        const struct weir_module *module = weir_table_module(table);
        for (int i = table < WEIR_TABLE_DETAIL ? WEIR_KEY_ID : WEIR_KEY_PROCESS; i < WEIR_KEYS; i++)
            *next++ = keys[i];
        layout->key_count = (int)(next - layout->columns);
        for (int i = 0; i < module->counter_count; i++)
            *next++ =
                (struct weir_column){module->counters[i].name, encoding_of(&module->counters[i])};
    }
    layout->column_count = (int)(next - layout->columns);
}

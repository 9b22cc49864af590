/* Restates a row in the ranks, processes, times and ids of the new log, as the schema directs. */
#include "rewrite/rewrite.h"

#include <string.h>

static void renumber(int64_t *number, int64_t first)
{
    if (*number >= 0)
        __builtin_add_overflow(*number, first, number);
}

int64_t weir_copy_process(const struct weir_copy *copy, int64_t number)
{
    if ((uint64_t)number < copy->new_processes.count)
        return copy->new_processes.items[number];
    renumber(&number, copy->first_process);
    return number;
}

static void move(struct weir_copy *copy, const struct weir_module *module, int index,
                 union weir_value *value)
{
    const struct weir_counter *counter = &module->counters[index];
    /* A communicator refers to another; every other id is a file's. */
    const struct weir_module *target = module->id == WEIR_COMM ? module : &weir_modules[WEIR_POSIX];
    if (counter->unit == WEIR_UNIT_ID && value->integer)
        value->integer = (int64_t)weir_copy_name(copy, (uint64_t)value->integer, target);
    else if (counter->unit == WEIR_UNIT_TIMESTAMP && value->real > 0)
        value->real += copy->input->delay;
    else if (counter->sense == WEIR_SENSE_PROCESS)
        value->integer = weir_copy_process(copy, value->integer);
    else if (counter->sense == WEIR_SENSE_LABEL && copy->rewrite->disguise)
        value->integer = weir_disguise_label(copy->rewrite->disguise, value->integer);
}

/* The statistics of a shared file are zeros in other records, where they name no rank. */
static void move_ranks(const struct weir_copy *copy, struct weir_record *record)
{
    for (int i = 0; i < record->module->counter_count; i++) {
        const struct weir_counter *counter = &record->module->counters[i];
        if (counter->unit == WEIR_UNIT_RANK &&
            (counter->rule != WEIR_RULE_SPREAD || record->rank == WEIR_ALL_RANKS))
            renumber(&record->values[i].integer, copy->input->first_rank);
    }
    if (record->module->id == WEIR_PEER) {
        renumber(&record->values[PEER_FROM].integer, copy->input->first_rank);
        renumber(&record->values[PEER_TO].integer, copy->input->first_rank);
    }
    renumber(&record->rank, copy->input->first_rank);
}

static bool is_private(const struct weir_counter *counter)
{
    return counter->type == WEIR_TYPE_TEXT && counter->sense != WEIR_SENSE_WORD;
}

static void hide_texts(struct weir_copy *copy, struct weir_record *record)
{
    const struct weir_module *module = record->module;
    copy->texts.count = 0;
    for (int i = 0; i < module->counter_count; i++) {
        if (!is_private(&module->counters[i]))
            continue;
        const char *text = record->values[i].text;
        if (module->slot < 0 && (*text == '/' || weir_disguise_keeps(text) || *text == '<'))
            weir_disguise_path(copy->rewrite->disguise, text, 0, &copy->texts);
        else
            weir_disguise_text(copy->rewrite->disguise, text, &copy->texts);
    }
    const char *next = (const char *)copy->texts.items;
    for (int i = 0; i < module->counter_count; i++) {
        if (!is_private(&module->counters[i]))
            continue;
        record->values[i].text = copy->texts.failed ? "" : next;
        next += copy->texts.failed ? 0 : strlen(next) + 1;
    }
}

static void move_process(struct weir_copy *copy, union weir_value *values)
{
    /* Elsewhere a timestamp of 0 is of something that never happened. */
    if (values[PROCESS_F_START_TIMESTAMP].real == 0)
        values[PROCESS_F_START_TIMESTAMP].real = copy->input->delay;
    renumber(&values[PROCESS_STEP].integer, copy->input->first_step);
    if (copy->rewrite->step_numbers && values[PROCESS_STEP].integer >= 0)
        values[PROCESS_STEP].integer = copy->rewrite->step_numbers[values[PROCESS_STEP].integer];
    /* A job without MPI becomes one rank, which its first process stands for. */
    if (copy->rewrite->jobs > 1 && values[PROCESS_PARENT].integer < 0 && copy->input->ranks == 1 &&
        !weir_log_find_metadata(copy->log, "weir_mpi") &&
        strcmp(values[PROCESS_ROLE].text, "other") == 0)
        values[PROCESS_ROLE].text = "rank";
}

void weir_copy_translate(struct weir_copy *copy, const struct weir_cursor *row,
                         struct weir_record *record)
{
    const struct weir_module *module = record->module;
    record->id = weir_copy_name(copy, weir_cursor_id(row), module);
    record->rank = weir_cursor_rank(row);
    memcpy(record->values, weir_cursor_values(row),
           (size_t)module->counter_count * sizeof *record->values);
    for (int i = 0; i < module->counter_count; i++)
        move(copy, module, i, &record->values[i]);
    move_ranks(copy, record);
    if (module->id == WEIR_PROCESS)
        move_process(copy, record->values);
    if (copy->rewrite->disguise)
        hide_texts(copy, record);
}

/* Merges records by the rules in the schema. */
#include "model/record.h"

#include <string.h>

struct common {
    int64_t value, count;
};

static bool outranks(struct common a, struct common b)
{
    return a.count > b.count || (a.count == b.count && a.value > b.value);
}

void weir_record_offer(struct weir_record *record, int first, int64_t value, int64_t count)
{
    union weir_value *values = record->values + first;
    union weir_value *counts = record->values + record->module->counters[first].partner;
    struct common offered = {value, count};
    for (int i = 0; i < WEIR_COMMON_SLOTS && offered.count > 0; i++) {
        struct common held = {values[i].integer, counts[i].integer};
        if (outranks(offered, held)) {
            values[i].integer = offered.value;
            counts[i].integer = offered.count;
            offered = held;
        }
    }
}

static int64_t add(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static void merge_common(struct weir_record *into, const struct weir_record *from, int first)
{
    int counts = into->module->counters[first].partner;
    struct common all[2 * WEIR_COMMON_SLOTS];
    int known = 0;
    for (int i = 0; i < 2 * WEIR_COMMON_SLOTS; i++) {
        const union weir_value *side = (i % 2 ? from : into)->values + i / 2;
        struct common next = {side[first].integer, side[counts].integer};
        if (next.count <= 0)
            continue;
        int place = 0;
        while (place < known && all[place].value != next.value)
            place++;
        if (place == known)
            all[known++] = next;
        else
            all[place].count = add(all[place].count, next.count);
    }
    if (known == 0)
        return;
    memset(into->values + first, 0, WEIR_COMMON_SLOTS * sizeof *into->values);
    memset(into->values + counts, 0, WEIR_COMMON_SLOTS * sizeof *into->values);
    for (int i = 0; i < known; i++)
        weir_record_offer(into, first, all[i].value, all[i].count);
}

static double magnitude(const struct weir_counter *counter, union weir_value value)
{
    return counter->type == WEIR_TYPE_REAL ? value.real : (double)value.integer;
}

/* Whether the other record's value replaces ours, under a rule that picks one of the two. */
static bool replaces(const struct weir_counter *counter, union weir_value ours,
                     union weir_value theirs)
{
    if (counter->type == WEIR_TYPE_TEXT)
        return !ours.text || !*ours.text;
    double a = magnitude(counter, ours), b = magnitude(counter, theirs);
    switch (counter->rule) {
    case WEIR_RULE_ANY:
        return a == WEIR_UNKNOWN || (a == 0 && b != WEIR_UNKNOWN);
    case WEIR_RULE_EARLIEST:
        return b > 0 ? a <= 0 || b < a : b > a;
    default:
        return counter->type == WEIR_TYPE_REAL ? b > a : theirs.integer > ours.integer;
    }
}

static void merge_sum(const struct weir_counter *counter, union weir_value *ours,
                      union weir_value theirs)
{
    if (magnitude(counter, theirs) < 0)
        return;
    if (magnitude(counter, *ours) < 0)
        *ours = theirs;
    else if (counter->type == WEIR_TYPE_REAL)
        ours->real += theirs.real;
    else
        ours->integer = add(ours->integer, theirs.integer);
}

void weir_record_merge(struct weir_record *into, const struct weir_record *from)
{
    const struct weir_module *module = into->module;
    for (int i = 0; i < module->counter_count; i++) {
        const struct weir_counter *counter = &module->counters[i];
        switch (counter->rule) {
        case WEIR_RULE_SUM:
            merge_sum(counter, &into->values[i], from->values[i]);
            break;
        case WEIR_RULE_COMMON:
            merge_common(into, from, i);
            i += WEIR_COMMON_SLOTS - 1;
            break;
        case WEIR_RULE_MAX:
        case WEIR_RULE_EARLIEST:
        case WEIR_RULE_ANY:
        case WEIR_RULE_PEAK:
            if (!replaces(counter, into->values[i], from->values[i]))
                break;
            into->values[i] = from->values[i];
            if (counter->partner >= 0)
                into->values[counter->partner] = from->values[counter->partner];
            break;
        case WEIR_RULE_BESIDE:
        case WEIR_RULE_COMMON_COUNT:
        case WEIR_RULE_SPREAD:
            break;
        }
    }
}

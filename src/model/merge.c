/* Merges records by the rules in the schema. */
#include "model/record.h"

#include "model/spool.h"

#include <string.h>

/* A frequent value is a run of counters: one size, or a size with its shape. */
enum { WIDEST_COMMON = sizeof(struct weir_slab) / sizeof(int64_t) };

struct common {
    int64_t count;
    int64_t value[WIDEST_COMMON];
};

/* The counts follow the values directly. */
static int width_of(const struct weir_module *module, int first)
{
    return (module->counters[first].partner - first) / WEIR_COMMON_SLOTS;
}

static struct common common_at(const struct weir_record *record, int first, int place)
{
    int width = width_of(record->module, first);
    struct common common = {.count =
                                record->values[first + WEIR_COMMON_SLOTS * width + place].integer};
    memcpy(common.value, record->values + first + (ptrdiff_t)place * width,
           (size_t)width * sizeof *common.value);
    return common;
}

static void offer(struct weir_record *record, int first, struct common offered)
{
    int width = width_of(record->module, first);
    for (int i = 0; i < WEIR_COMMON_SLOTS && offered.count > 0; i++) {
        struct common held = common_at(record, first, i);
        if (offered.count > held.count ||
            (offered.count == held.count && offered.value[0] > held.value[0])) {
            memcpy(record->values + first + (ptrdiff_t)i * width, offered.value,
                   (size_t)width * sizeof *held.value);
            record->values[first + WEIR_COMMON_SLOTS * width + i].integer = offered.count;
            offered = held;
        }
    }
}

void weir_record_offer(struct weir_record *record, int first, int64_t value, int64_t count)
{
    offer(record, first, (struct common){count, {value}});
}

void weir_record_offer_slab(struct weir_record *record, int first, const struct weir_slab *slab,
                            int64_t count)
{
    struct common common = {.count = count};
    memcpy(common.value, slab, sizeof *slab);
    offer(record, first, common);
}

static int64_t add(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static void merge_common(struct weir_record *into, const struct weir_record *from, int first)
{
    struct common all[2 * WEIR_COMMON_SLOTS];
    int known = 0, counts = into->module->counters[first].partner;
    for (int i = 0; i < 2 * WEIR_COMMON_SLOTS; i++) {
        const struct weir_record *side = i % 2 ? from : into;
        if (side->values[counts + i / 2].integer <= 0)
            continue;
        struct common next = common_at(side, first, i / 2);
        int place = 0;
        while (place < known && memcmp(all[place].value, next.value, sizeof next.value) != 0)
            place++;
        if (place == known)
            all[known++] = next;
        else
            all[place].count = add(all[place].count, next.count);
    }
    if (known == 0)
        return;
    memset(into->values + first, 0,
           (size_t)(counts + WEIR_COMMON_SLOTS - first) * sizeof *into->values);
    for (int i = 0; i < known; i++)
        offer(into, first, all[i]);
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
            i = counter->partner;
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

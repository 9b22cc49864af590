/* --total: a module's records folded into one, in darshan-parser's way. That is not how Weir merges
 * records: here a setting is the last record's, and the frequent
 * values depend on the order of the records. Scripts compare these lines, so they must match. */
#include "cli/dump_layer.h"
#include "cli/dump_lines.h"

#include <stdlib.h>

struct total {
    const struct weir_module *module;
    int count; /* of its counters that get a line */
    struct weir_layer layer;
    int unknown_fdopens; /* that counter, where no record knows it; otherwise -1 */
    bool has_rows, has_many_ids;
    uint64_t first_id;
    union weir_value *values;
};

struct common {
    int64_t value, count;
};

/* False if the value is rarer than all that are held. */
static bool insert_common(union weir_value *values, union weir_value *counts, struct common offered)
{
    int place = 0;
    while (place < WEIR_COMMON_SLOTS &&
           (counts[place].integer > offered.count ||
            (counts[place].integer == offered.count && values[place].integer > offered.value)))
        place++;
    if (place == WEIR_COMMON_SLOTS)
        return false;
    size_t moved = (size_t)(WEIR_COMMON_SLOTS - 1 - place) * sizeof *values;
    memmove(values + place + 1, values + place, moved);
    memmove(counts + place + 1, counts + place, moved);
    values[place].integer = offered.value;
    counts[place].integer = offered.count;
    return true;
}

static void fold_common(union weir_value *total, const union weir_value *row, int values,
                        int counts)
{
    struct common fresh[WEIR_COMMON_SLOTS];
    int fresh_count = 0;
    for (int i = 0; i < WEIR_COMMON_SLOTS; i++) {
        struct common next = {row[values + i].integer, row[counts + i].integer};
        int held = 0;
        while (held < WEIR_COMMON_SLOTS && total[values + held].integer != next.value)
            held++;
        if (held < WEIR_COMMON_SLOTS)
            total[counts + held].integer = weir_add_known(total[counts + held].integer, next.count);
        else if (next.value != 0)
            fresh[fresh_count++] = next;
    }
    for (int i = 0; i < fresh_count; i++)
        if (!insert_common(total + values, total + counts, fresh[i]))
            break;
}

static void fold_integer(const struct total *total, enum weir_rule rule, int64_t *ours,
                         int64_t theirs)
{
    if (rule == WEIR_RULE_SUM)
        *ours = weir_add_known(total->has_rows ? *ours : WEIR_UNKNOWN, theirs);
    else if (rule == WEIR_RULE_ANY || (rule == WEIR_RULE_MAX && theirs > *ours))
        *ours = theirs;
}

/* Whether the row's value replaces the total's, under a rule that picks one of the two. */
static bool replaces(enum weir_rule rule, double ours, double theirs)
{
    if (rule == WEIR_RULE_EARLIEST)
        return theirs > 0 && (ours == 0 || theirs < ours);
    return (rule == WEIR_RULE_MAX || rule == WEIR_RULE_PEAK) && theirs > ours;
}

static void fold_counters(struct total *total, const union weir_value *row)
{
    union weir_value *values = total->values;
    for (int i = 0; i < total->count; i++) {
        enum weir_rule rule = weir_counter_rule(total->module, i);
        if (rule == WEIR_RULE_COMMON) {
            fold_common(values, row, i, weir_counter_partner(total->module, i));
            i += WEIR_COMMON_SLOTS - 1;
        } else if (i == total->unknown_fdopens) {
            /* The one place where darshan-parser's line on real logs is a sum of unknowns. */
            values[i].integer--;
        } else if (weir_counter_type(total->module, i) == WEIR_TYPE_INTEGER) {
            fold_integer(total, rule, &values[i].integer, row[i].integer);
        } else if (rule == WEIR_RULE_SUM) {
            values[i].real =
                total->has_rows ? weir_add_known_time(values[i].real, row[i].real) : row[i].real;
        } else if (replaces(rule, values[i].real, row[i].real)) {
            int partner = weir_counter_partner(total->module, i);
            values[i] = row[i];
            if (partner >= 0)
                values[partner] = row[partner];
        }
    }
}

/* `sign` is 1 to keep the slowest rank, and -1 to keep the fastest. */
static void fold_extreme(struct total *total, const struct weir_cursor *row,
                         const struct weir_layer_extreme *extreme, int sign)
{
    const union weir_value *values = weir_cursor_values(row);
    int64_t rank = weir_cursor_rank(row), bytes = weir_layer_bytes(&total->layer, values);
    double time = weir_layer_time(&total->layer, values);
    if (total->has_many_ids) {
        rank = bytes = WEIR_UNKNOWN;
        time = 0;
    } else if (rank == WEIR_ALL_RANKS) {
        rank = values[extreme->rank].integer;
        bytes = values[extreme->bytes].integer;
        time = values[extreme->time].real;
    }
    if (total->has_rows && !total->has_many_ids &&
        sign * time <= sign * total->values[extreme->time].real)
        return;
    total->values[extreme->rank].integer = rank;
    total->values[extreme->bytes].integer = bytes;
    total->values[extreme->time].real = time;
}

static bool fold_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    (void)error;
    struct total *total = context;
    if (!total->has_rows)
        total->first_id = weir_cursor_id(row);
    total->has_many_ids |= weir_cursor_id(row) != total->first_id;
    fold_counters(total, weir_cursor_values(row));
    fold_extreme(total, row, &total->layer.fastest, -1);
    fold_extreme(total, row, &total->layer.slowest, 1);
    total->has_rows = true;
    return true;
}

static void print_total(const struct total *total, struct weir_text *out)
{
    weir_text_put_string(out, "\n");
    for (int i = 0; i < total->count; i++) {
        weir_text_print(out, "total_%s: ", weir_counter_name(total->module, i));
        if (weir_counter_type(total->module, i) == WEIR_TYPE_REAL)
            weir_text_put_real(out, total->values[i].real);
        else
            weir_text_put_signed(out, total->values[i].integer);
        weir_text_put_string(out, "\n");
    }
}

bool weir_dump_total(struct weir_dump *dump, const struct weir_section *section,
                     struct weir_error *error)
{
    const struct weir_module *module = weir_section_module(section);
    struct total total = {
        .module = module,
        .count = weir_style_stop(weir_style_find(weir_section_name(section)), module),
        .unknown_fdopens =
            weir_section_version(section) == 1 ? weir_counter_find(module, "STDIO_FDOPENS") : -1};
    if (!weir_layer_find(section, &total.layer))
        return true;
    total.values = calloc((size_t)weir_counter_count(total.module), sizeof *total.values);
    if (!total.values)
        return weir_dump_no_memory(dump, error);
    bool is_read = weir_section_visit(section, WEIR_RECORDS, fold_row, &total, error);
    if (is_read)
        print_total(&total, &dump->out);
    free(total.values);
    return is_read;
}

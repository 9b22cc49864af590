/* Reads the HINTSET and HINTS records, and the POSIX records of their files. */
#include "analysis/hints.h"

#include "analysis/scan.h"
#include "base/amount.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    const struct weir_log *log;
    struct weir_hints *hints;
    struct weir_prose *prose;
    struct weir_hint_step step;
    int file, asked, reported; /* counters, since a scan takes no ids */
    const char *pairs;
    int64_t omitted, bytes[WEIR_DIRECTIONS];
};

/* Takes the escapes out of the text before `mark`, ends it there, and moves `text` past it. */
static const char *cut(char **text, char mark)
{
    char *start = *text, *from = start, *to = start;
    for (; *from && *from != mark; from++)
        *to++ = *(from += *from == '\\' && from[1]);
    *text = from + (*from != '\0');
    *to = '\0';
    return start;
}

static bool take_set(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    enum { LONGEST = 4096 }; /* no runtime writes more, and sets are searched hint by hint */
    struct reading *reading = context;
    struct weir_hints *hints = reading->hints;
    size_t number = weir_index_add(&hints->set_numbers, weir_cursor_id(cursor));
    if (number < hints->sets.count)
        return true;
    struct weir_hint_set *set = number == WEIR_ABSENT ? NULL : weir_vector_add(&hints->sets, 1);
    if (!set || !(set->text = strndup(reading->pairs, LONGEST)))
        return weir_fail_memory(error);
    set->omitted = reading->omitted;
    for (char *text = set->text; strchr(text, '=');) {
        struct weir_hint *hint = weir_vector_add(&set->hints, 1);
        if (!hint)
            return weir_fail_memory(error);
        hint->key = cut(&text, '=');
        hint->value = cut(&text, ';');
    }
    return true;
}

static bool add_rank(weir_rank_list *ranks, int64_t rank, struct weir_error *error)
{
    int64_t *place = weir_vector_add(ranks, 1);
    if (place)
        *place = rank;
    return place || weir_fail_memory(error);
}

static uint64_t id_in(const struct weir_cursor *cursor, int counter)
{
    return counter < 0 ? 0 : (uint64_t)weir_cursor_values(cursor)[counter].integer;
}

static const struct weir_field step_fields[] = {
    WEIR_FIELD("FUNCTION", reading, step.function),
    WEIR_FIELD("COMPONENT", reading, step.component),
    WEIR_FIELD("CALLS", reading, step.calls),
    WEIR_FIELD("RELEASE", reading, step.release),
    WEIR_FIELD("F_START_TIMESTAMP", reading, step.start),
    {0}};

static bool take_step(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_hints *hints = reading->hints;
    bool is_new;
    struct weir_hint_step *step =
        weir_index_item(&hints->step_numbers, &hints->steps, weir_cursor_id(cursor), &is_new);
    if (!step)
        return weir_fail_memory(error);
    if (is_new) {
        weir_scan_keep_texts(step_fields, reading, reading->prose);
        *step = reading->step;
        step->file = id_in(cursor, reading->file);
        step->asked = id_in(cursor, reading->asked);
        step->reported = id_in(cursor, reading->reported);
        step->calls = 0;
    }
    weir_add_count(&step->calls, reading->step.calls);
    step->start = reading->step.start < step->start ? reading->step.start : step->start;
    return add_rank(&step->ranks, weir_cursor_rank(cursor), error);
}

/* A record of all ranks leaves it to its detail to tell them apart, unless there is only one. */
static bool take_posix(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    size_t number = weir_index_find(&reading->hints->file_numbers, weir_cursor_id(cursor));
    if (number == WEIR_ABSENT)
        return true;
    struct weir_hinted_file *file = &reading->hints->files.items[number];
    int64_t rank = weir_log_ranks(reading->log) == 1 ? 0 : weir_cursor_rank(cursor);
    if (weir_cursor_process(cursor) == WEIR_UNKNOWN)
        weir_add_count(&file->bytes, weir_both_ways(reading->bytes));
    file->has_posix |= rank >= 0;
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        if (rank >= 0 && reading->bytes[direction] > 0 &&
            !add_rank(&file->movers[direction], rank, error))
            return false;
    return true;
}

static int ascending(const void *first, const void *second)
{
    const int64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

static void settle(weir_rank_list *ranks)
{
    if (!ranks->count)
        return;
    qsort(ranks->items, ranks->count, sizeof *ranks->items, ascending);
    size_t kept = 1;
    for (size_t i = 1; i < ranks->count; i++)
        if (ranks->items[i] != ranks->items[kept - 1])
            ranks->items[kept++] = ranks->items[i];
    ranks->count = kept;
}

static int by_file_and_time(const void *first, const void *second)
{
    const struct weir_hint_step *a = first, *b = second;
    return a->file != b->file ? ascending(&a->file, &b->file) : weir_descending(b->start, a->start);
}

static int by_interest(const void *first, const void *second)
{
    const struct weir_hinted_file *a = first, *b = second;
    int order = (b->calls > 0) - (a->calls > 0);
    order = order ? order : ascending(&b->bytes, &a->bytes);
    return order ? order : weir_descending(b->steps->start, a->steps->start);
}

static bool gather_files(struct weir_hints *hints, struct weir_error *error)
{
    qsort(hints->steps.items, hints->steps.count, sizeof *hints->steps.items, by_file_and_time);
    struct weir_hinted_file *file = NULL;
    for (size_t i = 0; i < hints->steps.count; i++) {
        struct weir_hint_step *step = &hints->steps.items[i];
        if (!file || file->id != step->file) {
            if (weir_index_add(&hints->file_numbers, step->file) == WEIR_ABSENT ||
                !(file = weir_vector_add(&hints->files, 1)))
                return weir_fail_memory(error);
            *file = (struct weir_hinted_file){.id = step->file, .steps = step};
        }
        file->step_count++;
        weir_add_count(&file->calls, step->asked ? step->calls : 0);
        settle(&step->ranks);
    }
    return true;
}

bool weir_hints_read(const struct weir_log *log, struct weir_hints *hints, struct weir_prose *prose,
                     struct weir_error *error)
{
    static const struct weir_field set_fields[] = {
        WEIR_FIELD("PAIRS", reading, pairs), WEIR_FIELD("OMITTED", reading, omitted), {0}};
    static const struct weir_field posix_fields[] = {
        WEIR_FIELD("BYTES_READ", reading, bytes[WEIR_READ]),
        WEIR_FIELD("BYTES_WRITTEN", reading, bytes[WEIR_WRITE]),
        {0}};
    const struct weir_module *module = weir_scan_module(log, "HINTS");
    struct reading reading = {log,
                              hints,
                              prose,
                              .file = weir_scan_counter(module, "HINTS_", "FILE"),
                              .asked = weir_scan_counter(module, "HINTS_", "ASKED"),
                              .reported = weir_scan_counter(module, "HINTS_", "REPORTED")};
    const struct weir_scan scans[] = {
        {"HINTS", "HINTS_", WEIR_RECORDS, step_fields, &reading, take_step, &reading},
        {"HINTSET", "HINTSET_", WEIR_RECORDS, set_fields, &reading, take_set, &reading},
        {"POSIX", "POSIX_", WEIR_RECORDS, posix_fields, &reading, take_posix, &reading},
        {"POSIX", "POSIX_", WEIR_DETAIL, posix_fields, &reading, take_posix, &reading},
    };
    if (!weir_scan_run(log, scans, error))
        return false;
    if (!hints->steps.count)
        return true;
    if (!gather_files(hints, error))
        return false;
    for (size_t i = 1; i < sizeof scans / sizeof *scans; i++)
        if (!weir_scan_run(log, &scans[i], error))
            return false;
    for (size_t i = 0; i < hints->files.count; i++)
        for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
            settle(&hints->files.items[i].movers[direction]);
    qsort(hints->files.items, hints->files.count, sizeof *hints->files.items, by_interest);
    return true;
}

void weir_hints_free(struct weir_hints *hints)
{
    for (size_t i = 0; i < hints->sets.count; i++) {
        free(hints->sets.items[i].hints.items);
        free(hints->sets.items[i].text);
    }
    for (size_t i = 0; i < hints->steps.count; i++)
        free(hints->steps.items[i].ranks.items);
    for (size_t i = 0; i < hints->files.count; i++)
        for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
            free(hints->files.items[i].movers[direction].items);
    free(hints->sets.items);
    free(hints->steps.items);
    free(hints->files.items);
    weir_index_free(&hints->set_numbers);
    weir_index_free(&hints->step_numbers);
    weir_index_free(&hints->file_numbers);
}

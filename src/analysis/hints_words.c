/* Judges what became of each hint, and words a file's hints for people and as JSON. */
#include "analysis/hints.h"
#include "analysis/phrase.h"
#include "analysis/topic.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { LINE_WIDTH = 72 };
enum outcome { UNKNOWN, ACCEPTED, CHANGED, IGNORED };

static const char *const outcomes[] = {"unknown", "accepted", "changed", "ignored"};

const struct weir_hint_set *weir_hints_set(const struct weir_hints *hints, uint64_t id)
{
    size_t number = weir_index_find(&hints->set_numbers, id);
    return number < hints->sets.count ? &hints->sets.items[number] : NULL;
}

const char *weir_hint_value(const struct weir_hint_set *set, const char *key)
{
    for (size_t i = 0; set && i < set->hints.count; i++)
        if (strcmp(set->hints.items[i].key, key) == 0)
            return set->hints.items[i].value;
    return NULL;
}

static const struct weir_hint_set *in_force(const struct weir_hints *hints,
                                            const struct weir_hint_step *step)
{
    return weir_hint_step_is_echo(step) ? NULL : weir_hints_set(hints, step->reported);
}

static enum outcome judge(const struct weir_hint *asked, const struct weir_hint_set *force)
{
    const char *value = weir_hint_value(force, asked->key);
    if (value)
        return strcasecmp(value, asked->value) == 0 ? ACCEPTED : CHANGED;
    return force && force->omitted <= 0 ? IGNORED : UNKNOWN;
}

const char *weir_hints_ranges(const weir_rank_list *ranks, struct weir_prose *prose)
{
    struct weir_phrase phrase = {0};
    for (size_t first = 0, last; first < ranks->count; first = last + 1) {
        for (last = first;
             last + 1 < ranks->count && ranks->items[last + 1] - 1 == ranks->items[last];)
            last++;
        weir_phrase_add(&phrase, "%s%" PRId64, first ? "," : "", ranks->items[first]);
        if (last > first)
            weir_phrase_add(&phrase, "-%" PRId64, ranks->items[last]);
    }
    return ranks->count ? weir_phrase_keep(&phrase, prose) : "none";
}

const char *weir_hints_component(const struct weir_hints *hints,
                                 const struct weir_hinted_file *file, struct weir_prose *prose)
{
    const struct weir_hint_set *force = in_force(hints, file->steps);
    const char *driver = weir_hint_value(force, "romio_filesystem_type");
    const char *component = file->steps->component;
    if (driver)
        return weir_prose_text(prose, "ROMIO (%.*s)", (int)strcspn(driver, ":"), driver);
    if (strncmp(component, "romio", strlen("romio")) == 0 ||
        weir_hint_value(force, "romio_cb_read"))
        return "ROMIO";
    return strcmp(component, "ompio") == 0 ? "OMPIO" : component;
}

static void put_asked(struct weir_phrase *json, const struct weir_hint_set *asked,
                      const struct weir_hint_set *force)
{
    weir_phrase_add(json, ",\"asked\":[");
    for (size_t i = 0; asked && i < asked->hints.count; i++) {
        const struct weir_hint *hint = &asked->hints.items[i];
        weir_phrase_add(json, "%s{\"key\":", i ? "," : "");
        weir_phrase_quote(json, hint->key);
        weir_phrase_add(json, ",\"value\":");
        weir_phrase_quote(json, hint->value);
        weir_phrase_add(json, ",\"outcome\":\"%s\"}", outcomes[judge(hint, force)]);
    }
    weir_phrase_add(json, "]");
}

static void put_in_force(struct weir_phrase *json, const struct weir_hint_set *force)
{
    weir_phrase_add(json, ",\"in_force\":%s", force ? "{" : "null");
    for (size_t i = 0; force && i < force->hints.count; i++) {
        weir_phrase_add(json, "%s", i ? "," : "");
        weir_phrase_quote(json, force->hints.items[i].key);
        weir_phrase_add(json, ":");
        weir_phrase_quote(json, force->hints.items[i].value);
    }
    weir_phrase_add(json, "%s", force ? "}" : "");
}

const char *weir_hints_json(const struct weir_hints *hints, const struct weir_hinted_file *file,
                            struct weir_prose *prose)
{
    struct weir_phrase json = {0};
    for (size_t i = 0; i < file->step_count; i++) {
        const struct weir_hint_step *step = &file->steps[i];
        weir_phrase_add(&json, "%s{\"function\":", i ? "," : "[");
        weir_phrase_quote(&json, step->function);
        weir_phrase_add(&json, ",\"calls\":%" PRId64 ",\"ranks\":\"%s\"", step->calls,
                        weir_hints_ranges(&step->ranks, prose));
        put_asked(&json, weir_hints_set(hints, step->asked), in_force(hints, step));
        put_in_force(&json, in_force(hints, step));
        weir_phrase_add(&json, "}");
    }
    weir_phrase_add(&json, "]");
    return weir_phrase_keep(&json, prose);
}

static void add_asked(const struct weir_hints *hints, const struct weir_hint_step *step,
                      struct weir_table *table)
{
    struct weir_prose *prose = &table->scratch;
    const struct weir_hint_set *asked = weir_hints_set(hints, step->asked);
    const struct weir_hint_set *force = in_force(hints, step);
    bool has_hints = asked && asked->hints.count;
    weir_table_add_line(table, weir_prose_text(prose, "%s on rank%s %s%s", step->function,
                                               step->ranks.count > 1 ? "s" : "",
                                               weir_hints_ranges(&step->ranks, prose),
                                               has_hints ? " asked for" : ""));
    for (size_t i = 0; has_hints && i < asked->hints.count; i++) {
        const struct weir_hint *hint = &asked->hints.items[i];
        enum outcome outcome = judge(hint, force);
        weir_table_add_line(
            table, weir_prose_text(prose, "  %s=%s%s%s%s%s", hint->key, hint->value,
                                   outcome == UNKNOWN ? "" : ": ",
                                   outcome == UNKNOWN ? "" : outcomes[outcome],
                                   outcome == CHANGED ? " to " : "",
                                   outcome == CHANGED ? weir_hint_value(force, hint->key) : ""));
    }
}

static void add_in_force(const struct weir_hint_set *force, struct weir_table *table)
{
    struct weir_phrase line = {0};
    weir_phrase_add(&line, "Last in force:%s", force->hints.count ? "" : " none");
    for (size_t i = 0; i < force->hints.count; i++) {
        const struct weir_hint *hint = &force->hints.items[i];
        if (line.text.count + strlen(hint->key) + strlen(hint->value) > LINE_WIDTH) {
            weir_table_add_line(table, weir_phrase_keep(&line, &table->scratch));
            weir_phrase_add(&line, " ");
        }
        weir_phrase_add(&line, " %s=%s;", hint->key, hint->value);
    }
    weir_table_add_line(table, weir_phrase_keep(&line, &table->scratch));
}

static const struct weir_hint_set *last_in_force(const struct weir_hints *hints,
                                                 const struct weir_hinted_file *file)
{
    return in_force(hints, &file->steps[file->step_count - 1]);
}

void weir_hints_add_lines(const struct weir_hints *hints, const struct weir_hinted_file *file,
                          struct weir_table *table)
{
    for (size_t i = 0; i < file->step_count; i++)
        add_asked(hints, &file->steps[i], table);
    const struct weir_hint_set *force = last_in_force(hints, file);
    if (force && file > hints->files.items && force == last_in_force(hints, file - 1))
        weir_table_add_line(table, "Last in force: as above");
    else if (force)
        add_in_force(force, table);
}

/* Parses lists of modules, patterns and ranks as Darshan spells them, and matches against them. */
#include "collect/sieve.h"

#include "collect/sure.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r\n"

_Static_assert(WEIR_MODULES <= 64, "a set of modules is one word");

static void pass_over(struct weir_sieve *sieve, const char *item, const char *expected)
{
    if (!*sieve->junk.message)
        weir_fail(&sieve->junk, "'%.200s' is not %s", item, expected);
}

/* Weir's own modules go with the one of Darshan's that they add to. */
static uint64_t modules_named(const char *name)
{
    static const uint64_t additions[WEIR_MODULES] = {
        [WEIR_POSIX] = WEIR_MODULE_BIT(WEIR_META),
        [WEIR_STDIO] = WEIR_MODULE_BIT(WEIR_TEXT),
        [WEIR_MPIIO] = WEIR_MODULE_BIT(WEIR_UNDER_MPIIO),
        [WEIR_H5F] = WEIR_MODULE_BIT(WEIR_HDF5),
    };
    uint64_t found = 0;
    name = strcasecmp(name, "MPIIO") == 0 ? "MPI-IO" : name;
    for (const struct weir_module *each = weir_modules; each < weir_modules + WEIR_MODULES; each++)
        if (!each->is_by_rank && each->id != WEIR_PROCESS && each->id != WEIR_FILE &&
            (strcmp(name, "*") == 0 || strcasecmp(name, each->name) == 0))
            found |= WEIR_MODULE_BIT(each->id) | additions[each->id];
    return found;
}

static uint64_t parse_modules(struct weir_sieve *sieve, char *list)
{
    uint64_t modules = 0;
    for (const char *name; (name = strtok_r(list, "," BLANKS, &list));) {
        modules |= modules_named(name);
        if (!modules_named(name))
            pass_over(sieve, name, "a module that can be left out");
    }
    return modules;
}

static void parse_patterns(struct weir_sieve *sieve, struct weir_sieve_side *side, char *list,
                           const char *separators, uint64_t modules)
{
    for (const char *pattern; (pattern = strtok_r(list, separators, &list));) {
        regex_t *regex = weir_sure(malloc(sizeof *regex));
        if (regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB) == 0) {
            *weir_append(&side->patterns) = (struct weir_sieve_pattern){regex, modules};
        } else {
            pass_over(sieve, pattern, "a regular expression");
            free(regex);
        }
    }
}

static void parse_names(struct weir_sieve *sieve, struct weir_sieve_side *side, char *pairs)
{
    for (char *patterns; (patterns = strtok_r(pairs, BLANKS, &pairs));) {
        char *list = strtok_r(pairs, BLANKS, &pairs);
        uint64_t modules = list ? parse_modules(sieve, list) : modules_named("*");
        if (modules)
            parse_patterns(sieve, side, patterns, ",", modules);
    }
}

static int64_t parse_rank(char **text, int64_t otherwise)
{
    return isdigit((unsigned char)**text) ? strtoll(*text, text, 10) : otherwise;
}

static void parse_ranks(struct weir_sieve *sieve, struct weir_sieve_side *side, char *list)
{
    for (char *item; (item = strtok_r(list, "," BLANKS, &list));) {
        char *rest = item;
        struct weir_sieve_range range = {.first = parse_rank(&rest, 0)};
        range.last = range.first;
        if (*rest == ':' || strcmp(item, "*") == 0) {
            rest++;
            range.last = parse_rank(&rest, INT64_MAX);
        }
        if (*rest || range.last < range.first)
            pass_over(sieve, item, "a rank, FIRST:LAST or *");
        else
            *weir_append(&side->ranks) = range;
    }
}

static char *copy_of(struct weir_setting_value value, char room[WEIR_SETTING_LONGEST])
{
    snprintf(room, WEIR_SETTING_LONGEST, "%s", value.given ? value.text : "");
    return room;
}

void weir_sieve_make(struct weir_sieve *sieve, const struct weir_settings *settings)
{
    char room[WEIR_SETTING_LONGEST];
    struct weir_sieve_side *out = &sieve->out, *in = &sieve->in;
    *sieve = (struct weir_sieve){.settings = *settings};
    out->modules = parse_modules(sieve, copy_of(settings->exclude_modules, room));
    in->modules = parse_modules(sieve, copy_of(settings->include_modules, room));
    parse_patterns(sieve, out, copy_of(settings->exclude_programs, room), "," BLANKS, 0);
    parse_patterns(sieve, in, copy_of(settings->include_programs, room), "," BLANKS, 0);
    parse_ranks(sieve, out, copy_of(settings->exclude_ranks, room));
    parse_ranks(sieve, in, copy_of(settings->include_ranks, room));
    parse_names(sieve, out, copy_of(settings->exclude_names, room));
    parse_names(sieve, in, copy_of(settings->include_names, room));
    sieve->dxt = !settings->dxt.given   ? in->modules & WEIR_DXT_MODULES
                 : settings->dxt.number ? WEIR_DXT_MODULES
                                        : 0;
    in->modules |= sieve->dxt;
    sieve->is_active = out->modules || out->patterns.count || out->ranks.count;
}

static void free_side(struct weir_sieve_side *side)
{
    weir_each (pattern, &side->patterns) {
        regfree(pattern->regex);
        free(pattern->regex);
    }
    free(side->patterns.items);
    free(side->ranks.items);
}

void weir_sieve_free(struct weir_sieve *sieve)
{
    free_side(&sieve->out);
    free_side(&sieve->in);
}

bool weir_choices_write(struct weir_settings *settings, char choices[WEIR_CHOICES_LONGEST])
{
    bool has_room = true;
    char *next = choices;
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting_value *value =
            weir_setting_value(&weir_setting_table[i], settings);
        const char *text =
            weir_setting_table[i].scope == WEIR_SCOPE_LOG && value->given ? value->text : "";
        bool fits = (size_t)(next - choices) + strlen(text) + (size_t)(WEIR_SETTING_COUNT - i) <
                    WEIR_CHOICES_LONGEST;
        next = stpcpy(next, fits ? text : "") + 1;
        has_room &= fits;
    }
    return has_room;
}

void weir_choices_read(const char choices[WEIR_CHOICES_LONGEST], struct weir_settings *settings)
{
    const char *next = choices, *end;
    for (int i = 0; i < WEIR_SETTING_COUNT &&
                    (end = memchr(next, '\0', WEIR_CHOICES_LONGEST - (size_t)(next - choices)));
         i++, next = end + 1)
        if (*next)
            weir_setting_parse(&weir_setting_table[i], next, settings);
}

static bool lists_program(const struct weir_sieve_side *side, const char *command)
{
    regmatch_t word = {0, (regoff_t)strcspn(command, " ")};
    weir_each (pattern, &side->patterns)
        if (!pattern->modules && regexec(pattern->regex, command, 0, &word, REG_STARTEND) == 0)
            return true;
    return false;
}

bool weir_sieve_stops_program(const struct weir_sieve *sieve, const char *command)
{
    return lists_program(&sieve->out, command) && !lists_program(&sieve->in, command);
}

static bool lists_rank(const struct weir_sieve_side *side, int64_t rank)
{
    weir_each (range, &side->ranks)
        if (rank >= range->first && rank <= range->last)
            return true;
    return false;
}

bool weir_sieve_stops_rank(const struct weir_sieve *sieve, int64_t rank)
{
    return lists_rank(&sieve->out, rank) && !lists_rank(&sieve->in, rank);
}

static uint64_t modules_listing(const struct weir_sieve_side *side, const char *name)
{
    uint64_t modules = 0;
    weir_each (pattern, &side->patterns)
        if (pattern->modules & ~modules && regexec(pattern->regex, name, 0, NULL, 0) == 0)
            modules |= pattern->modules;
    return modules;
}

uint64_t weir_sieve_stopped_modules(const struct weir_sieve *sieve, const char *name)
{
    uint64_t by_name = name ? modules_listing(&sieve->out, name) : 0;
    return (sieve->out.modules & ~sieve->in.modules) |
           (by_name ? by_name & ~modules_listing(&sieve->in, name) : 0);
}

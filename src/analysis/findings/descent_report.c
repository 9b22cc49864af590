/* Turns descents into findings: the MPI-IO library, the call site and the figures in words. */
#include "analysis/findings/descent.h"
#include "analysis/findings/suspects.h"
#include "analysis/scan.h"
#include "weir/format.h"

#include <string.h>

struct search {
    const char *word;
    double seconds, most;
    uint64_t site;
    struct weir_descent *descent;
};

static bool take_component(const struct weir_cursor *cursor, void *context,
                           struct weir_error *error)
{
    (void)cursor, (void)error;
    struct search *search = context;
    search->descent->library = strcmp(search->word, "ompio") ? WEIR_MPIIO_ROMIO : WEIR_MPIIO_OMPIO;
    return true;
}

static bool take_site(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    struct search *search = context;
    const char *name = search->word;
    bool is_collective = strstr(name, "_all") || strstr(name, "_ordered");
    if (strncmp(name, "MPI_File_", strlen("MPI_File_")) == 0 &&
        strstr(name, search->descent->verb) && is_collective == search->descent->is_collective &&
        search->seconds > search->most) {
        search->most = search->seconds;
        search->site = weir_cursor_id(cursor);
    }
    return true;
}

/* A site is not tied to a file, so it is named only for a series that has most of the time, and
 * only where the program made the call itself. */
static bool look_up(const struct weir_study *study, struct weir_descent *descent, const char **site,
                    struct weir_error *error)
{
    static const struct weir_field hint_fields[] = {WEIR_FIELD("COMPONENT", search, word), {0}};
    static const struct weir_field site_fields[] = {
        WEIR_FIELD("FUNCTION", search, word), WEIR_FIELD("F_TIME", search, seconds), {0}};
    struct search search = {.descent = descent};
    struct weir_scan hints = {"HINTS", "HINTS_",       WEIR_RECORDS, hint_fields,
                              &search, take_component, &search};
    struct weir_scan sites = {"SITE",  "SITE_",   WEIR_RECORDS, site_fields,
                              &search, take_site, &search};
    bool has_site = !(descent->series->marks & (WEIR_MARK_LIBRARY | WEIR_MARK_NETCDF)) &&
                    descent->series->at[WEIR_AT_MPIIO].seconds[descent->way] >
                        study->layers[WEIR_LAYER_MPIIO].seconds[descent->way] / 2;
    if (!weir_scan_run(study->log, &hints, error) ||
        (has_site && !weir_scan_run(study->log, &sites, error)))
        return false;
    *site = search.most > 0 ? weir_log_find_name(study->log, search.site) : NULL;
    return true;
}

static void spell(struct weir_inquiry *inquiry, struct weir_descent *descent)
{
    const struct weir_sums *mpiio = &descent->series->at[WEIR_AT_MPIIO];
    const char *verb = descent->verb;
    int64_t calls = descent->is_collective ? mpiio->collective[descent->way] : descent->asked_calls;
    bool is_bound = mpiio->lacks_bytes;
    descent->asked =
        weir_inquiry_text(inquiry, "%s %s %s%s (%s%s)", weir_format_count(calls).text,
                          descent->is_collective ? "collective" : "independent", verb,
                          calls == 1 ? "" : "s", is_bound ? "at most " : "",
                          weir_format_bytes(is_bound && descent->asked_bytes > descent->made_bytes
                                                ? descent->made_bytes
                                                : descent->asked_bytes)
                              .text);
    if (descent->is_sieved)
        descent->made = weir_inquiry_text(inquiry, "%s of POSIX %ss",
                                          weir_format_bytes(descent->made_bytes).text, verb);
    else
        descent->made = weir_inquiry_text(
            inquiry, "%s POSIX %ss of %s each", weir_format_count(descent->made_calls).text, verb,
            weir_format_bytes((double)descent->series->at[WEIR_AT_POSIX].bytes[descent->way] /
                              (double)descent->made_calls)
                .text);
}

struct charge {
    enum weir_fault fault;
    weir_descent_words *word;
};

/* The direction that costs more, with the seconds of both. */
static struct weir_descent worst_of(const struct weir_series *series, enum weir_fault fault)
{
    struct weir_descent worst = {0};
    double seconds = 0;
    for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++) {
        struct weir_descent descent = weir_descent_of(series, way);
        if (descent.fault != fault)
            continue;
        seconds += descent.seconds;
        worst = descent.seconds >= worst.seconds ? descent : worst;
    }
    worst.series = series;
    worst.seconds = seconds;
    return worst;
}

static struct weir_suspect assess(const struct weir_inquiry *inquiry, size_t number,
                                  const void *context)
{
    const struct charge *charge = context;
    const struct weir_series *series = &inquiry->catalog.each.items[number];
    return (struct weir_suspect){series, worst_of(series, charge->fault).seconds};
}

static bool word_series(struct weir_inquiry *inquiry, size_t number, const void *context,
                        struct weir_finding *finding, struct weir_error *error)
{
    const struct charge *charge = context;
    struct weir_descent worst = worst_of(&inquiry->catalog.each.items[number], charge->fault);
    worst.verb = worst.way == WEIR_READ ? "read" : "write";
    if (!look_up(inquiry->study, &worst, &finding->site, error))
        return false;
    spell(inquiry, &worst);
    finding->file = weir_series_chief_name(inquiry, worst.series);
    charge->word(inquiry, &worst, finding);
    return true;
}

bool weir_descents_report(struct weir_inquiry *inquiry, enum weir_fault fault,
                          weir_descent_words *word, struct weir_error *error)
{
    /* Records that one layer dropped would look like growth in the other. */
    const struct weir_section *section = weir_log_find_section(inquiry->study->log, "MPI-IO");
    if (!section || weir_section_is_partial(section))
        return true;
    struct charge charge = {fault, word};
    struct weir_suspects suspects = {
        inquiry->catalog.each.count, &charge,         assess, word_series, "more file or series",
        "more files or series",      .is_cause = true};
    return weir_suspects_report(inquiry, &suspects, error);
}

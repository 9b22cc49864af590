/* Tells a log's origin from its header, and words what follows from that. */
#include "analysis/origin.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MODULES = 16 };

/* Faults that the reader cannot mend. Releases go by strverscmp. */
static const struct fault {
    const char *first, *last, *module, *effect;
} faults[] = {
    {"3.0.0", "3.0.0", "POSIX", "may misdate the first of overlapping calls"},
    {"3.0.0", "3.1.4", "POSIX", "can leave timers negative, and those count as unknown"},
    {"3.2.0", "3.2.0", NULL,
     "wrote junk for common access sizes and strides, and may have harmed other counters"},
    {"3.2.1", "3.2.1", "H5D", "may give wrong common access sizes for HDF5 datasets"},
    {"3.2.0", "3.4.0", "H5D", "counts the selection of a whole HDF5 dataset as a hyperslab"},
    {"3.4.1", "3.4.1", "PNETCDF_VAR", "credits all PnetCDF I/O to the first variable"},
};

static int hundredths(const char *version)
{
    bool is_version = version && strlen(version) == 4 && version[1] == '.';
    return is_version ? (int)(strtol(version, NULL, 10) * 100 + strtol(version + 2, NULL, 10)) : 0;
}

int weir_origin_format(const struct weir_log *log)
{
    int own = hundredths(weir_log_version(log));
    int first = hundredths(weir_log_find_metadata(log, "weir_origin"));
    return first >= 200 && first < own ? first : own;
}

enum weir_trailer_state weir_origin_trailer(const struct weir_log *log)
{
    return weir_log_find_section(log, "V2") && !weir_log_find_section(log, "PROCESS")
               ? WEIR_TRAILER_NONE
               : weir_log_trailer(log);
}

bool weir_origin_details_shared(const struct weir_log *log)
{
    return weir_origin_trailer(log) == WEIR_TRAILER_PRESENT &&
           !weir_log_find_metadata(log, "weir_jobs");
}

int64_t weir_origin_number(const struct weir_log *log, const char *key)
{
    const char *text = weir_log_find_metadata(log, key);
    char *end = NULL;
    int64_t number = text ? strtoll(text, &end, 10) : WEIR_UNKNOWN;
    return number >= 0 && end != text && !*end ? number : WEIR_UNKNOWN;
}

static bool has_no_end(const struct weir_log *log)
{
    return weir_log_end(log).tv_sec == 0 && weir_log_trailer(log) == WEIR_TRAILER_NONE;
}

bool weir_origin_is_leftover(const struct weir_log *log)
{
    return has_no_end(log) || weir_log_find_metadata(log, "weir_missing_ranks");
}

static const char *listed(struct weir_prose *prose, const char *list, const char *name)
{
    return weir_prose_text(prose, "%s%s%s", list, *list ? ", " : "", name);
}

/* Of those that can be read, only MDHIM tells of I/O and is no layer: it has no bytes or times. */
static const char *name_if_skipped(struct weir_prose *prose, const struct weir_section *section)
{
    const char *name = weir_section_name(section);
    if (strcmp(name, WEIR_UNKNOWN_MODULE) == 0)
        return weir_prose_text(prose, "an unknown module in slot %d", weir_section_slot(section));
    if (!weir_section_module(section))
        return weir_prose_text(prose, "%s (version %u is unknown)", name,
                               weir_section_version(section));
    return strcmp(name, "MDHIM") == 0 ? name : NULL;
}

void weir_origin_note_gaps(const struct weir_log *log, struct weir_prose *prose)
{
    if (has_no_end(log))
        weir_prose_note(prose, "leftover",
                        "Darshan left this log behind when a process died, so it has no end time, "
                        "and a call in progress is missing.%s",
                        weir_log_ranks(log) > 1 ? " Each rank leaves its own: join them with weir "
                                                  "merge to see the whole job."
                                                : "");
    else if (weir_log_find_metadata(log, "weir_leftover"))
        weir_prose_note(prose, "leftover",
                        "This log was made from what Darshan left behind when a process died, so "
                        "the run may have been longer, and a call in progress is missing.");
    const char *partial = "", *skipped = "";
    const struct weir_section *section;
    for (size_t i = 0, named = 0; named < MOST_MODULES && (section = weir_log_section(log, i));
         i++) {
        const char *name = name_if_skipped(prose, section);
        if (name)
            skipped = listed(prose, skipped, name);
        else if (weir_section_is_partial(section) && !weir_section_is_heading(section))
            partial = listed(prose, partial, weir_section_name(section));
        else
            continue;
        named++;
    }
    if (*partial)
        weir_prose_note(prose, "partial",
                        "The profiler ran out of memory and dropped records of %s.", partial);
    if (*skipped)
        weir_prose_note(prose, "skipped-modules", "The figures leave out the records of %s.",
                        skipped);
}

void weir_origin_note_release(const struct weir_log *log, struct weir_prose *prose)
{
    if (weir_origin_is_version2(log))
        weir_prose_note(prose, "version-2",
                        "Darshan 2.x kept only the end of each name, counted stdio as POSIX, and "
                        "did not record MPI-IO's bytes.%s",
                        weir_origin_format(log) <= 201
                            ? " This release could also miscount in threaded programs."
                            : "");
    const struct weir_section *mpiio = weir_log_find_section(log, "MPI-IO");
    const char *named = weir_log_find_metadata(log, "lib_ver");
    /* Conversion brings records up to date, and then only the release tells. */
    if (mpiio && (weir_section_version(mpiio) == 1 ||
                  (named && *named == '3' && strverscmp(named, "3.1.1") < 0 &&
                   weir_log_find_metadata(log, "weir_origin"))))
        weir_prose_note(prose, "faulty-release",
                        "This release of Darshan may misdate the first MPI-IO write.");
    if (!named)
        return;
    /* A preview, such as 3.4.0-pre1, has the faults of its release. */
    const char *release = weir_prose_text(prose, "%.*s", (int)strspn(named, "0123456789."), named);
    const char *effects = "";
    for (const struct fault *fault = faults; fault < faults + sizeof faults / sizeof *faults;
         fault++)
        if (strverscmp(release, fault->first) >= 0 && strverscmp(release, fault->last) <= 0 &&
            (!fault->module || weir_log_find_section(log, fault->module)))
            effects = weir_prose_text(prose, "%s%s%s", effects, *effects ? "; it also " : "",
                                      fault->effect);
    if (*effects)
        weir_prose_note(prose, "faulty-release", "Darshan %s %s.", release, effects);
}

bool weir_log_check_sync_times(const struct weir_log *log, bool *are_lacking,
                               struct weir_error *error)
{
    const struct weir_section *job = weir_log_find_section(log, "APMPI_JOB");
    struct weir_cursor *row = job ? weir_cursor_open(job, WEIR_RECORDS, error) : NULL;
    /* One step only, since the end is past all of APMPI. Reading that will find any damage. */
    *are_lacking =
        row && weir_cursor_next(row, error) == WEIR_STEP_ROW &&
        !weir_cursor_values(row)[weir_counter_find(weir_section_module(job), "MPI_SYNC_MEASURED")]
             .integer;
    weir_cursor_close(row);
    return !job || row;
}

bool weir_counter_is_measured(bool lacks_sync_times, const char *counter)
{
    return !lacks_sync_times || !strstr(counter, "_SYNC_TIME");
}

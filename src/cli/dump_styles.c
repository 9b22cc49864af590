/* The modules that darshan-parser shows otherwise than as their counters and lists, in order. */
#include "cli/dump_lines.h"

#include <inttypes.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static union weir_value value(const struct weir_lines *lines, const struct weir_cursor *row,
                              const char *name)
{
    return weir_dump_value(lines->module, row, name);
}

static const char *spell(const char *const *words, size_t count, int64_t code)
{
    return (uint64_t)code < count && words[code] ? words[code] : "N/A";
}

static void put_empty_tail(struct weir_lines *lines, const struct weir_cursor *row)
{
    (void)row;
    weir_text_put_string(&lines->tail, "\t\t\t");
}

static void put_dfs_tail(struct weir_lines *lines, const struct weir_cursor *row)
{
    const char *pool = value(lines, row, "DFS_POOL").text;
    const char *container = value(lines, row, "DFS_CONTAINER").text;
    weir_lines_put_name(lines, row);
    if (pool[strspn(pool, "0-")] && container[strspn(container, "0-")])
        weir_text_print(&lines->tail, "\t%s:%s\tN/A", pool, container);
    else
        weir_text_put_string(&lines->tail, "\tUNKNOWN\tN/A");
}

static void put_daos_tail(struct weir_lines *lines, const struct weir_cursor *row)
{
    weir_text_print(&lines->tail, "\t%" PRIu64 ".%" PRIu64 "\t%s:%s\tN/A",
                    (uint64_t)value(lines, row, "DAOS_OBJECT_HIGH").integer,
                    (uint64_t)value(lines, row, "DAOS_OBJECT_LOW").integer,
                    value(lines, row, "DAOS_POOL").text, value(lines, row, "DAOS_CONTAINER").text);
}

static bool print_mode(struct weir_lines *lines, const struct weir_cursor *row, const char *name,
                       const char *const *words, size_t count)
{
    int64_t mode = value(lines, row, name).integer;
    return weir_lines_text(lines, name, "", spell(words, count, mode & INT32_MAX)) &&
           weir_lines_integer(lines, name, "_CONSISTENT", !(mode >> 31 & 1));
}

static bool print_apxc_job(struct weir_lines *lines, const struct weir_cursor *row)
{
    static const char *const memory[] = {"MM_UNKNOWN", "MM_FLAT", "MM_EQUAL", "MM_SPLIT",
                                         "MM_CACHE"};
    static const char *const cluster[] = {"CM_UNKNOWN", "CM_ALL2ALL", "CM_QUAD",
                                          "CM_HEMI",    "CM_SNC4",    "CM_SNC2"};
    const char *id = "APXC_APPLICATION_ID";
    return weir_lines_counters(lines, row) &&
           print_mode(lines, row, "APXC_MEMORY_MODE", memory, COUNT(memory)) &&
           print_mode(lines, row, "APXC_CLUSTER_MODE", cluster, COUNT(cluster)) &&
           weir_lines_integer(lines, id, "", value(lines, row, id).integer);
}

static bool print_flags(struct weir_lines *lines, const char *stem, int64_t flags)
{
    static const char *const words[] = {"stale",    "prefrd",  "prefwr",    "offline",
                                        "init",     "nosync",  "extension", "parity",
                                        "compress", "partial", "nocompr",   "neg"};
    char joined[128] = ",0", *end = joined;
    for (size_t bit = 0; bit < COUNT(words); bit++)
        if (flags >> bit & 1)
            end = stpcpy(stpcpy(end, ","), words[bit]);
    return weir_lines_text(lines, stem, "FLAGS", flags == WEIR_UNKNOWN ? "N/A" : joined + 1);
}

/* A row is one component of a file. The first also tells of the whole file. */
static bool print_component(struct weir_lines *lines, const struct weir_cursor *row)
{
    static const char *const patterns[] = {
        [0] = "raid0", [2] = "mdt", [4] = "raid0,overstriped", [8] = "foreign"};
    const union weir_value *values = weir_cursor_values(row);
    int counter = weir_counter_find(lines->module, "LUSTRE_COMPONENT");
    int64_t component = values[counter].integer;
    bool is_printed = component > 1 || weir_lines_counters(lines, row);
    if (component == 0)
        return is_printed;
    char stem[48];
    *weir_put_string(weir_put_signed(weir_put_string(stem, "LUSTRE_COMP"), component), "_") = '\0';
    while (is_printed && weir_counter_type(lines->module, ++counter) != WEIR_TYPE_TEXT) {
        const char *name = weir_counter_name(lines->module, counter) + strlen("LUSTRE_");
        int64_t number = values[counter].integer;
        if (strcmp(name, "STRIPE_PATTERN") == 0)
            is_printed =
                weir_lines_text(lines, stem, name, spell(patterns, COUNT(patterns), number));
        else if (strcmp(name, "FLAGS") == 0)
            is_printed = print_flags(lines, stem, number);
        else
            is_printed = weir_lines_integer(lines, stem, name, number);
    }
    return is_printed &&
           weir_lines_text(lines, stem, "POOL_NAME",
                           *values[counter].text ? values[counter].text : "N/A") &&
           weir_lines_list(lines, row, 0, stem);
}

static const struct weir_style styles[] = {
    {"LUSTRE", .stop = "LUSTRE_COMPONENT", .print = print_component},
    {"BG/Q", .unnamed = "darshan-bgq-record"},
    {"DFS", .stop = "DFS_POOL", .put_tail = put_dfs_tail},
    {"DAOS", .stop = "DAOS_POOL", .put_tail = put_daos_tail},
    {"APMPI", .heading = "APMPI_JOB", .put_tail = put_empty_tail},
    {"APMPI_JOB", .start = "MPI_TOTAL_COMM_TIME_VARIANCE", .put_tail = put_empty_tail},
    {"APXC", .heading = "APXC_JOB", .put_tail = put_empty_tail},
    {"APXC_JOB", .start = "APXC_GROUPS", .stop = "APXC_MEMORY_MODE", .put_tail = put_empty_tail,
     .print = print_apxc_job},
    {0},
};

const struct weir_style *weir_style_find(const char *section)
{
    const struct weir_style *style = styles;
    while (style->section && strcmp(style->section, section) != 0)
        style++;
    return style;
}

int weir_style_stop(const struct weir_style *style, const struct weir_module *module)
{
    return style->stop ? weir_counter_find(module, style->stop) : weir_counter_count(module);
}

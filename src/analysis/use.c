/* Reads the records of every file layer as uses. */
#include "analysis/use.h"

#include "analysis/origin.h"
#include "analysis/scan.h"
#include "model/record.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum scope {
    FILES,
    HANDLES, /* a library's calls on whole files, which count no accesses */
    EXTRAS,  /* more of those, among records of its parts that have no time */
    PARTS,   /* its calls on datasets or variables, which are credited to their file */
};

/* Uppermost first, so that a file is marked before the layers beneath are read. */
static const struct source {
    const char *module, *prefix;
    enum weir_layer layer;
    enum scope scope;
    unsigned mark;
} sources[] = {
    {"NETCDF_FILE", "NETCDF_FILE_", WEIR_LAYER_NETCDF, HANDLES, WEIR_MARK_NETCDF},
    {"NETCDF_VAR", "NETCDF_VAR_", WEIR_LAYER_NETCDF, PARTS, WEIR_MARK_NETCDF},
    {"H5F", "H5F_", WEIR_LAYER_HDF5, HANDLES, WEIR_MARK_LIBRARY},
    {"HDF5", "HDF5_", WEIR_LAYER_HDF5, EXTRAS, WEIR_MARK_LIBRARY},
    {"H5D", "H5D_", WEIR_LAYER_HDF5, PARTS, WEIR_MARK_LIBRARY},
    {"PNETCDF_FILE", "PNETCDF_FILE_", WEIR_LAYER_PNETCDF, HANDLES, WEIR_MARK_LIBRARY},
    {"PNETCDF_VAR", "PNETCDF_VAR_", WEIR_LAYER_PNETCDF, PARTS, WEIR_MARK_LIBRARY},
    {"MPI-IO", "MPIIO_", WEIR_LAYER_MPIIO, FILES, WEIR_MARK_MPIIO},
    {"POSIX", "POSIX_", WEIR_LAYER_POSIX, FILES, 0},
    {"STDIO", "STDIO_", WEIR_LAYER_STDIO, FILES, 0},
    {"DFS", "DFS_", WEIR_LAYER_DFS, FILES, 0},
    {"DAOS", "DAOS_", WEIR_LAYER_DAOS, FILES, 0},
    {"META", "META_", WEIR_LAYER_META, FILES, 0},
};

#define ACCESSES(reads, writes)                                                                    \
    WEIR_FIELD(reads, weir_use, calls[WEIR_READ]), WEIR_FIELD(writes, weir_use, calls[WEIR_WRITE])

/* Each module has some of these. */
static const struct weir_field fields[] = {
    WEIR_FIELD("OPENS", weir_use, opens),
    WEIR_FIELD("INDEP_OPENS", weir_use, opens),
    WEIR_FIELD("COLL_OPENS", weir_use, opens),
    WEIR_FIELD("CREATES", weir_use, opens),
    WEIR_FIELD("GLOBAL_OPENS", weir_use, opens),
    WEIR_FIELD("OBJ_OPENS", weir_use, opens),
    WEIR_FIELD("ARRAY_OPENS", weir_use, opens),
    WEIR_FIELD("KV_OPENS", weir_use, opens),
    ACCESSES("READS", "WRITES"),
    ACCESSES("INDEP_READS", "INDEP_WRITES"),
    ACCESSES("COLL_READS", "COLL_WRITES"),
    ACCESSES("SPLIT_READS", "SPLIT_WRITES"),
    ACCESSES("READXS", "WRITEXS"),
    ACCESSES("OBJ_FETCHES", "OBJ_UPDATES"),
    ACCESSES("ARRAY_READS", "ARRAY_WRITES"),
    ACCESSES("KV_GETS", "KV_PUTS"),
    WEIR_FIELD("NB_READS", weir_use, nonblocking[WEIR_READ]),
    WEIR_FIELD("NB_WRITES", weir_use, nonblocking[WEIR_WRITE]),
    WEIR_FIELD("BYTES_READ", weir_use, bytes[WEIR_READ]),
    WEIR_FIELD("BYTES_WRITTEN", weir_use, bytes[WEIR_WRITE]),
    WEIR_FIELD("MAPPED_BYTES", weir_use, mapped_bytes),
    WEIR_FIELD("F_READ_TIME", weir_use, seconds[WEIR_TASK_READ]),
    WEIR_FIELD("F_WRITE_TIME", weir_use, seconds[WEIR_TASK_WRITE]),
    WEIR_FIELD("F_META_TIME", weir_use, seconds[WEIR_TASK_METADATA]),
    WEIR_FIELD("F_TIME", weir_use, seconds[WEIR_TASK_METADATA]),
    WEIR_FIELD("F_ATTRIBUTE_TIME", weir_use, seconds[WEIR_TASK_METADATA]),
    WEIR_FIELD("F_GROUP_TIME", weir_use, seconds[WEIR_TASK_METADATA]),
    WEIR_FIELD("F_WAIT_TIME", weir_use, wait_seconds),
    WEIR_FIELD("F_READ_START_TIMESTAMP", weir_use, start[WEIR_READ]),
    WEIR_FIELD("F_WRITE_START_TIMESTAMP", weir_use, start[WEIR_WRITE]),
    WEIR_FIELD("F_READ_END_TIMESTAMP", weir_use, end[WEIR_READ]),
    WEIR_FIELD("F_WRITE_END_TIMESTAMP", weir_use, end[WEIR_WRITE]),
    WEIR_FIELD("SLOWEST_RANK", weir_use, slowest_rank),
    WEIR_FIELD("SLOWEST_RANK_BYTES", weir_use, slowest_bytes),
    WEIR_FIELD("F_VARIANCE_RANK_BYTES", weir_use, bytes_variance),
    WEIR_FIELD("F_SLOWEST_RANK_TIME", weir_use, slowest_seconds),
    {0},
};

struct walk {
    struct weir_use use;
    const struct weir_log *log;
    const struct source *source;
    int format;
    int file_counter; /* FILE_REC_ID, or -1 */
    struct weir_marks *marks;
    weir_use_visitor *visit;
    void *context;
};

const char *weir_layer_name(enum weir_layer layer)
{
    static const char *const names[WEIR_LAYERS] = {"netCDF", "HDF5", "PnetCDF", "MPI-IO", "POSIX",
                                                   "STDIO",  "DFS",  "DAOS",    "META"};
    return names[layer];
}

enum weir_layer weir_layer_named(const char *name)
{
    if (name && strcasecmp(name, "MPIIO") == 0)
        return WEIR_LAYER_MPIIO;
    for (enum weir_layer layer = 0; name && layer < WEIR_LAYERS; layer++)
        if (strcasecmp(name, weir_layer_name(layer)) == 0)
            return layer;
    return WEIR_LAYERS;
}

const char *weir_file_name(const struct weir_log *log, uint64_t id, struct weir_prose *prose)
{
    const char *name = weir_log_find_name(log, id);
    return name && *name ? name : weir_prose_text(prose, "<UNNAMED %" PRIu64 ">", id);
}

/* Older records do not give their file's id, but are named FILE:PART. */
static uint64_t file_of(const struct walk *walk, const struct weir_cursor *cursor)
{
    enum { MOST_COLONS = 8 };
    uint64_t id = 0;
    if (walk->file_counter >= 0)
        id = (uint64_t)weir_cursor_values(cursor)[walk->file_counter].integer;
    if (id && weir_log_find_name(walk->log, id))
        return id;
    const char *name = weir_log_find_name(walk->log, weir_cursor_id(cursor)), *colon = name;
    for (int i = 0; i < MOST_COLONS && colon && (colon = strchr(colon, ':')); i++, colon++)
        if (weir_log_find_name(walk->log, id = weir_record_id(name, (size_t)(colon - name))))
            return id;
    return weir_cursor_id(cursor);
}

/* PnetCDF moves the data of nonblocking calls in its waits, whose time is split as the file's bytes
 * are. Those bytes are the variables' over again. Untimed records are from before Darshan followed
 * accesses, which then stay unknown. */
static void drop_accesses(struct weir_use *use)
{
    double total = (double)weir_both_ways(use->bytes), wait = use->wait_seconds;
    int64_t none = use->seconds[WEIR_TASK_METADATA] < 0 ? WEIR_UNKNOWN : 0;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        bool has_share = wait > 0 && use->bytes[way] > 0;
        use->seconds[way] = has_share ? wait * ((double)use->bytes[way] / total) : (double)none;
        use->bytes[way] = use->calls[way] = none;
    }
    if (total <= 0)
        weir_add_seconds(&use->seconds[WEIR_TASK_METADATA], wait);
}

/* Up to format 2.02 timestamps are each rank's own MPI_Wtime. From 2.05 the one slowest rank of a
 * record is MPI-IO's, where there is one. */
static void mend_version2(struct weir_use *use, int format)
{
    for (int way = 0; way < WEIR_DIRECTIONS && format <= 202; way++)
        use->start[way] = use->end[way] = WEIR_UNKNOWN;
    if (format >= 205 && use->layer == WEIR_LAYER_POSIX && use->marks & WEIR_MARK_MPIIO)
        use->slowest_rank = WEIR_UNKNOWN;
}

static bool has_unknown(const struct walk *walk)
{
    const struct weir_use *use = &walk->use;
    if (use->layer == WEIR_LAYER_META || walk->source->scope == HANDLES ||
        walk->source->scope == EXTRAS)
        return false;
    for (int task = 0; task < WEIR_TASKS; task++)
        if (use->seconds[task] < 0)
            return true;
    bool should_have_bytes = walk->format >= 300 || use->layer != WEIR_LAYER_MPIIO;
    return should_have_bytes && (use->bytes[WEIR_READ] < 0 || use->bytes[WEIR_WRITE] < 0);
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct walk *walk = context;
    const struct source *source = walk->source;
    struct weir_use *use = &walk->use;
    if (source->scope == EXTRAS && use->seconds[WEIR_TASK_METADATA] <= 0)
        return true;
    use->id = source->scope == PARTS ? file_of(walk, cursor) : weir_cursor_id(cursor);
    use->part = weir_cursor_id(cursor);
    use->rank = weir_cursor_rank(cursor);
    use->process = weir_cursor_process(cursor);
    if (source->mark && !weir_marks_set(walk->marks, use->id, source->mark, error))
        return false;
    use->marks = weir_marks_get(walk->marks, use->id);
    /* DFS counts its nonblocking calls among the others. */
    for (int way = 0; way < WEIR_DIRECTIONS && use->layer != WEIR_LAYER_DFS; way++)
        weir_add_count(&use->calls[way], use->nonblocking[way]);
    if (source->scope == PARTS)
        use->opens = WEIR_UNKNOWN;
    if (source->scope == HANDLES || source->scope == EXTRAS)
        drop_accesses(use);
    if (walk->format < 300)
        mend_version2(use, walk->format);
    use->has_unknown = has_unknown(walk);
    return walk->visit(use, walk->context, error);
}

static bool visit_sources(const struct weir_log *log, struct weir_marks *marks, enum weir_rows rows,
                          enum weir_layer end, weir_use_visitor *visit, void *context,
                          struct weir_error *error)
{
    for (const struct source *source = sources;
         source < sources + sizeof sources / sizeof *sources && source->layer < end; source++) {
        const struct weir_module *module = weir_scan_module(log, source->module);
        struct walk walk = {
            .use.layer = source->layer,
            .log = log,
            .source = source,
            .format = weir_origin_format(log),
            .file_counter = weir_scan_counter(module, source->prefix, "FILE_REC_ID"),
            .marks = marks,
            .visit = visit,
            .context = context,
        };
        struct weir_scan scan = {source->module, source->prefix, rows, fields,
                                 &walk.use,      take_row,       &walk};
        if (!weir_scan_run(log, &scan, error))
            return false;
    }
    return true;
}

bool weir_uses_visit(const struct weir_log *log, struct weir_marks *marks, enum weir_rows rows,
                     weir_use_visitor *visit, void *context, struct weir_error *error)
{
    return visit_sources(log, marks, rows, WEIR_LAYERS, visit, context, error);
}

bool weir_uses_visit_above(const struct weir_log *log, struct weir_marks *marks,
                           enum weir_layer layer, weir_use_visitor *visit, void *context,
                           struct weir_error *error)
{
    return visit_sources(log, marks, WEIR_RECORDS, layer, visit, context, error);
}

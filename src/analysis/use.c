/* Reads the records of every file layer as uses. */
#include "analysis/use.h"

#include "analysis/scan.h"

static const struct {
    const char *module, *prefix;
} layers[WEIR_LAYERS] = {
    [WEIR_LAYER_MPIIO] = {"MPI-IO", "MPIIO_"},
    [WEIR_LAYER_POSIX] = {"POSIX", "POSIX_"},
    [WEIR_LAYER_STDIO] = {"STDIO", "STDIO_"},
    [WEIR_LAYER_META] = {"META", "META_"},
};

/* Each layer has some of these. */
static const struct weir_field fields[] = {
    WEIR_FIELD("OPENS", weir_use, opens),
    WEIR_FIELD("INDEP_OPENS", weir_use, opens),
    WEIR_FIELD("COLL_OPENS", weir_use, opens),
    WEIR_FIELD("READS", weir_use, calls[WEIR_READ]),
    WEIR_FIELD("INDEP_READS", weir_use, calls[WEIR_READ]),
    WEIR_FIELD("COLL_READS", weir_use, calls[WEIR_READ]),
    WEIR_FIELD("SPLIT_READS", weir_use, calls[WEIR_READ]),
    WEIR_FIELD("NB_READS", weir_use, calls[WEIR_READ]),
    WEIR_FIELD("WRITES", weir_use, calls[WEIR_WRITE]),
    WEIR_FIELD("INDEP_WRITES", weir_use, calls[WEIR_WRITE]),
    WEIR_FIELD("COLL_WRITES", weir_use, calls[WEIR_WRITE]),
    WEIR_FIELD("SPLIT_WRITES", weir_use, calls[WEIR_WRITE]),
    WEIR_FIELD("NB_WRITES", weir_use, calls[WEIR_WRITE]),
    WEIR_FIELD("BYTES_READ", weir_use, bytes[WEIR_READ]),
    WEIR_FIELD("BYTES_WRITTEN", weir_use, bytes[WEIR_WRITE]),
    WEIR_FIELD("MAPPED_BYTES", weir_use, mapped_bytes),
    WEIR_FIELD("F_READ_TIME", weir_use, seconds[WEIR_TASK_READ]),
    WEIR_FIELD("F_WRITE_TIME", weir_use, seconds[WEIR_TASK_WRITE]),
    WEIR_FIELD("F_META_TIME", weir_use, seconds[WEIR_TASK_METADATA]),
    WEIR_FIELD("F_TIME", weir_use, seconds[WEIR_TASK_METADATA]),
    WEIR_FIELD("F_READ_START_TIMESTAMP", weir_use, start[WEIR_READ]),
    WEIR_FIELD("F_WRITE_START_TIMESTAMP", weir_use, start[WEIR_WRITE]),
    WEIR_FIELD("F_READ_END_TIMESTAMP", weir_use, end[WEIR_READ]),
    WEIR_FIELD("F_WRITE_END_TIMESTAMP", weir_use, end[WEIR_WRITE]),
    WEIR_FIELD("SLOWEST_RANK", weir_use, slowest_rank),
    WEIR_FIELD("F_SLOWEST_RANK_TIME", weir_use, slowest_seconds),
    {0},
};

struct walk {
    struct weir_use use;
    struct weir_marks *marks;
    weir_use_visitor *visit;
    void *context;
};

const char *weir_layer_name(enum weir_layer layer)
{
    return layers[layer].module;
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct walk *walk = context;
    struct weir_use *use = &walk->use;
    use->id = weir_cursor_id(cursor);
    use->rank = weir_cursor_rank(cursor);
    if (use->layer == WEIR_LAYER_MPIIO &&
        !weir_marks_set(walk->marks, use->id, WEIR_MARK_MPIIO, error))
        return false;
    use->marks = weir_marks_get(walk->marks, use->id);
    return walk->visit(use, walk->context, error);
}

bool weir_uses_visit(const struct weir_log *log, struct weir_marks *marks, enum weir_rows rows,
                     weir_use_visitor *visit, void *context, struct weir_error *error)
{
    for (enum weir_layer layer = 0; layer < WEIR_LAYERS; layer++) {
        struct walk walk = {{.layer = layer}, marks, visit, context};
        struct weir_scan scan = {
            layers[layer].module, layers[layer].prefix, rows, fields, &walk.use, take_row, &walk};
        if (!weir_scan_run(log, &scan, error))
            return false;
    }
    return true;
}

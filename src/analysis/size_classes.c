/* Adds up the size counters of each layer's records. */
#include "analysis/size_classes.h"

#include "analysis/scan.h"

static const struct source {
    const char *module, *first[WEIR_DIRECTIONS]; /* the other classes follow that counter */
    enum weir_layer layer;
} sources[] = {
    {"NETCDF_VAR", {"SIZE_READ_AGG_0_100", "SIZE_WRITE_AGG_0_100"}, WEIR_LAYER_NETCDF},
    {"H5D", {"SIZE_READ_AGG_0_100", "SIZE_WRITE_AGG_0_100"}, WEIR_LAYER_HDF5},
    {"PNETCDF_VAR", {"SIZE_READ_AGG_0_100", "SIZE_WRITE_AGG_0_100"}, WEIR_LAYER_PNETCDF},
    {"MPI-IO", {"SIZE_READ_AGG_0_100", "SIZE_WRITE_AGG_0_100"}, WEIR_LAYER_MPIIO},
    {"POSIX", {"SIZE_READ_0_100", "SIZE_WRITE_0_100"}, WEIR_LAYER_POSIX},
    {"DFS", {"SIZE_READ_0_100", "SIZE_WRITE_0_100"}, WEIR_LAYER_DFS},
    {"DAOS", {"SIZE_READ_0_100", "SIZE_WRITE_0_100"}, WEIR_LAYER_DAOS},
};

struct reading {
    const struct weir_marks *marks;
    int first[WEIR_DIRECTIONS];
    int64_t (*counts)[WEIR_ACCESS_CLASSES];
};

static bool take(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    const struct reading *reading = context;
    if (weir_marks_get(reading->marks, weir_cursor_id(cursor)) & WEIR_MARK_LEFT_OUT)
        return true;
    const union weir_value *values = weir_cursor_values(cursor);
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        for (int i = 0; i < WEIR_ACCESS_CLASSES && reading->first[way] >= 0; i++)
            weir_add_count(&reading->counts[way][i], values[reading->first[way] + i].integer);
    return true;
}

bool weir_size_classes_read(const struct weir_log *log, struct weir_size_classes *classes,
                            struct weir_error *error)
{
    struct weir_marks marks = {0};
    bool is_read = weir_marks_read(log, &marks, error);
    for (size_t i = 0; i < sizeof sources / sizeof *sources && is_read; i++) {
        const struct weir_module *module = weir_scan_module(log, sources[i].module);
        if (!module)
            continue;
        struct reading reading = {&marks, .counts = classes->counts[sources[i].layer]};
        for (int way = 0; way < WEIR_DIRECTIONS; way++)
            reading.first[way] =
                weir_scan_counter(module, weir_counter_prefix(module), sources[i].first[way]);
        is_read = weir_section_visit(weir_log_find_section(log, sources[i].module), WEIR_RECORDS,
                                     take, &reading, error);
    }
    weir_marks_free(&marks);
    return is_read;
}

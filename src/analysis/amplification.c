/* Notes the dataset or variable whose calls grew at the greatest cost on their way to POSIX. */
#include "analysis/objects.h"
#include "analysis/scan.h"
#include "analysis/study.h"

#include <stdlib.h>

enum { CALLS_FACTOR = 100, BYTES_FACTOR = 3, MEBIBYTE = 1 << 20 };

/* A large access is rightly cut up into chunks or stripes. */
static bool is_amplified(const struct weir_object *object)
{
    const struct weir_traffic *own = &object->floors[WEIR_FLOOR_OWN];
    const struct weir_traffic *posix = &object->floors[WEIR_FLOOR_POSIX];
    int64_t calls = weir_both_ways(posix->calls), bytes = weir_both_ways(posix->bytes);
    return object->id != object->file && weir_both_ways(own->calls) > 0 &&
           (bytes / BYTES_FACTOR > weir_both_ways(own->bytes) ||
            (calls / CALLS_FACTOR > weir_both_ways(own->calls) && bytes / calls < MEBIBYTE));
}

bool weir_study_amplification(struct weir_study *study, struct weir_error *error)
{
    if (!weir_scan_module(study->log, "UNDER_LIBRARY") &&
        !weir_scan_module(study->log, "UNDER_NETCDF"))
        return true;
    struct weir_objects objects = {0};
    bool is_read = weir_objects_read(study->log, &study->marks, &objects, error);
    const struct weir_object *worst = NULL;
    double seconds = WEIR_NEGLIGIBLE_SHARE * study->summary.wall_seconds;
    for (size_t i = 0; is_read && i < objects.each.count; i++) {
        const struct weir_object *object = &objects.each.items[i];
        if (object->floors[WEIR_FLOOR_POSIX].seconds > seconds && is_amplified(object)) {
            worst = object;
            seconds = object->floors[WEIR_FLOOR_POSIX].seconds;
        }
    }
    if (worst) {
        static const char *const causes[] = {"amplification", "chunk-mismatch",
                                             "independent-strided", "collective-not-aggregated",
                                             NULL};
        weir_study_note(study, "amplified", "In %s far more was done than was asked for. %s.",
                        weir_file_name(study->log, worst->file, &study->prose),
                        weir_object_line(worst, study->log, &study->prose));
        weir_study_tie_note(
            study, causes, seconds / (double)(study->summary.ranks > 1 ? study->summary.ranks : 1));
    }
    free(objects.each.items);
    return is_read;
}

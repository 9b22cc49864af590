/* Evidence for a claim that takes another look at the log, so is sought only once it is reported.
 */
#include "analysis/call_totals.h"
#include "analysis/findings/claim.h"
#include "analysis/objects.h"

#include <stdlib.h>

bool weir_claim_find_library(struct weir_inquiry *inquiry, struct weir_claim *claim,
                             struct weir_finding *finding, struct weir_error *error)
{
    struct weir_study *study = inquiry->study;
    struct weir_objects objects = {0};
    bool is_read = weir_objects_read(study->log, &study->marks, &objects, error);
    const struct weir_object *chief = NULL;
    double most = 0;
    for (size_t i = 0; is_read && i < objects.each.count; i++) {
        const struct weir_object *object = &objects.each.items[i];
        if (weir_series_of(inquiry, object->file) != claim->series)
            continue;
        claim->layer = object->layer < claim->layer ? object->layer : claim->layer;
        double seconds =
            object->floors[objects.are_linked ? WEIR_FLOOR_POSIX : WEIR_FLOOR_OWN].seconds;
        if (seconds > most) {
            chief = object;
            most = seconds;
        }
    }
    if (chief && chief->id != chief->file)
        finding->dataset = weir_object_name(study->log, chief->file, chief->id, &study->prose);
    free(objects.each.items);
    return is_read;
}

bool weir_series_opener(const struct weir_inquiry *inquiry, const struct weir_series *series,
                        const char **site, struct weir_error *error)
{
    struct weir_call_totals sites = {0};
    struct weir_prose scratch = {0};
    bool is_read = weir_call_totals_read(&sites, inquiry->study->log, "SITE", &scratch, error);
    int64_t most = 0;
    for (size_t i = 0; is_read && i < sites.each.count; i++) {
        const struct weir_call_total *each = &sites.each.items[i];
        if (each->place.opened && each->place.line > 0 && each->calls > most &&
            weir_series_of(inquiry, each->place.opened) == series) {
            most = each->calls;
            *site = each->name;
        }
    }
    weir_call_totals_free(&sites);
    weir_prose_free(&scratch);
    return is_read;
}

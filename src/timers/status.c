/* Words the results of the region functions. */
#include "weir/weir.h"

const char *weir_region_status_text(enum weir_region_status status)
{
    static const char *const texts[] = {
        [WEIR_REGION_OK] = "success",
        [WEIR_REGION_BAD_NAME] = "a region's name is missing, is too long or has a slash",
        [WEIR_REGION_NOT_OPEN] = "no region of that name is open in this thread",
        [WEIR_REGION_LEFT_OPEN] = "a region was still open inside the one that ended",
        [WEIR_REGION_TOO_DEEP] = "regions are nested too deeply",
        [WEIR_REGION_TOO_MANY] = "this thread has no room for another region",
        [WEIR_REGION_NOT_FOUND] = "this thread has begun no region with that path",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

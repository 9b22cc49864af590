/* Numbers the ranks of a job's worlds. */
#include "model/world.h"

#include <stdlib.h>
#include <string.h>

int32_t weir_worlds_place(struct weir_world *worlds, size_t count)
{
    struct weir_world *living = malloc((count + 1) * sizeof *living); /* in order of their ranges */
    if (!living)
        return -1;
    int32_t ranks = 0;
    for (size_t i = 0, alive = 0; i < count; i++) {
        struct weir_world *world = &worlds[i];
        size_t kept = 0, at = 0;
        for (size_t other = 0; other < alive; other++)
            if (living[other].end > world->start)
                living[kept++] = living[other];
        int64_t first = 0;
        for (; at < kept && first + world->size > living[at].first; at++)
            first = (int64_t)living[at].first + living[at].size;
        world->first = first + world->size <= INT32_MAX ? (int32_t)first : 0;
        memmove(living + at + 1, living + at, (kept - at) * sizeof *world);
        living[at] = *world;
        alive = kept + 1;
        if (world->first + world->size > ranks)
            ranks = world->first + world->size;
    }
    free(living);
    return ranks;
}

/* Loops of a program's own timers. */
#include "loop.h"

#include <weir/weir.h>

static void step_same(long index)
{
    (void)index;
    WEIR_REGION("step");
}

static void step_many(long index)
{
    char name[32];
    snprintf(name, sizeof name, "step %ld", index % 500);
    weir_region_begin(name);
    weir_region_end(name);
}

static const struct loop loops[] = {
    {"same", step_same},
    {"many", step_many},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    run_loop(loops, argc, argv);
    return 0;
}

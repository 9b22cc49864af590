/* Loops of OpenSHMEM calls. */
#include "loop.h"

#include <shmem.h>

static long *cell;
static int neighbour;

static void step_put(long index)
{
    shmem_long_put(cell, &index, 1, neighbour);
}

static void step_atomic(long index)
{
    shmem_long_atomic_fetch_add(cell, index, neighbour);
}

static void step_barrier(long index)
{
    (void)index;
    shmem_barrier_all();
}

static const struct loop loops[] = {
    {"put", step_put},
    {"atomic", step_atomic},
    {"barrier", step_barrier},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    shmem_init();
    cell = shmem_calloc(1, sizeof *cell);
    neighbour = (shmem_my_pe() + 1) % shmem_n_pes();
    run_loop(loops, argc, argv);
    shmem_finalize();
    return 0;
}

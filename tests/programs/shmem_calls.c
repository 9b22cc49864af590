/* Three PEs each use the next. With an argument, they leave finalizing to the exit handler. */
#include "check.h"

#include <fenv.h>
#include <math.h>
#include <shmem.h>

static long from[16], to[48], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 8], counter, lock, flag;
static long syncs[5][SHMEM_SYNC_SIZE];
static float small;
static double real;
static long double large;

static void transfer(int next)
{
    long *block = shmem_malloc(sizeof to), local[16] = {0};
    shmem_ctx_t context;
    CHECK(block && shmem_ctx_create(0, &context) == 0);
    for (int i = 0; i < 1000; i++)
        shmem_long_put(block, local, 8, next);
    shmem_putmem_nbi(block, local, 5, next);
    shmem_put128(block, local, 2, next);
    shmem_short_iput((short *)block, (short *)local, 2, 3, 4, next);
    shmem_ctx_int_put(context, (int *)block, (int *)local, 3, next);
    shmem_ctx_quiet(context);
    shmem_ctx_iget32(context, local, block, 2, 2, 5, next);
    shmem_get16_nbi(local, block, 7, next);
    shmem_quiet();
    shmem_ctx_destroy(context);
    shmem_free(block);
}

/* Values in floating-point registers arrive whole, and raise no exception on the way. */
static void pass_reals(int next)
{
    shmem_float_p(&small, 1.5F, next);
    shmem_double_p(&real, HUGE_VAL, next);
    shmem_longdouble_p(&large, 1e4000L, next);
    shmem_barrier_all();
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(shmem_float_g(&small, next) == 1.5F && shmem_longdouble_g(&large, next) == 1e4000L);
    CHECK(shmem_double_atomic_swap(&real, 2.5, next) == HUGE_VAL && !fetestexcept(FE_INVALID));
}

static void synchronise(int next)
{
    shmem_long_atomic_inc(&counter, next);
    shmem_quiet();
    CHECK(shmem_long_atomic_fetch_add(&counter, 4, next) == 1);
    CHECK(shmem_long_atomic_compare_swap(&counter, 5, -9, next) == 5);
    CHECK(shmem_long_atomic_fetch(&counter, next) == -9);
    shmem_fence();
    shmem_long_p(&flag, 1, next);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
}

static void gather(int self)
{
    /* The set is PEs 0 and 2, and its second member is the root. */
    if (self != 1)
        shmem_broadcast64(to, from, 2, 1, 0, 1, 2, syncs[0]);
    shmem_long_sum_to_all(to, from, 3, 0, 0, 3, work, syncs[1]);
    shmem_fcollect32(to, from, 4, 0, 0, 3, syncs[2]);
    shmem_collect32(to, from, (size_t)self + 1, 0, 0, 3, syncs[3]);
    shmem_alltoall64(to, from, 1, 0, 0, 3, syncs[4]);
}

int main(int count, char **arguments)
{
    (void)arguments;
    for (size_t i = 0; i < sizeof syncs / sizeof **syncs; i++)
        syncs[i / SHMEM_SYNC_SIZE][i % SHMEM_SYNC_SIZE] = SHMEM_SYNC_VALUE;
    shmem_init();
    int self = shmem_my_pe(), next = (self + 1) % 3;
    transfer(next);
    pass_reals(next);
    synchronise(next);
    gather(self);
    if (count == 1)
        shmem_finalize();
    return 0;
}

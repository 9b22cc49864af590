/* Keeps the number of busy instants as a function of time, straight between knots. Calls arrive in
 * order of ending, so each replaces the part of the function that it covers. */
#include "runtime/overlap.h"

enum { KNOTS = 64, INSTANTS_PER_SECOND = 20000, ATTEMPTS = 256 };

struct knot {
    uint64_t instant, busy;
};

static struct curve {
    size_t last;
    struct knot knots[KNOTS];
} curves[WEIR_OVERLAPS];
static bool held;

void weir_overlap_start(void)
{
    uint64_t ticks = weir_process.clock.ticks_per_second / INSTANTS_PER_SECOND | 1;
    weir_process.instant = (uint64_t)1 << (63 - __builtin_clzll(ticks));
    held = false;
    curves[WEIR_IN_IO].last = curves[WEIR_IN_ANY_CALL].last = 0;
}

/* Drops the knots from this instant on, and gives the function's value there. */
static uint64_t cut(struct curve *curve, uint64_t instant)
{
    struct knot after = curve->knots[curve->last];
    if (after.instant <= instant)
        return after.busy;
    while (curve->last && curve->knots[curve->last].instant >= instant)
        after = curve->knots[curve->last--];
    struct knot before = curve->knots[curve->last];
    double part = (double)(instant - before.instant) / (double)(after.instant - before.instant);
    return before.busy + (uint64_t)(part * (double)(after.busy - before.busy));
}

/* The older the time, the fewer knots it keeps: only a long call reaches back to it. */
static void thin(struct curve *curve)
{
    size_t kept = 0;
    for (size_t i = 1; i <= curve->last; i++)
        if (i % 4 > 1 || i > KNOTS / 2)
            curve->knots[++kept] = curve->knots[i];
    curve->last = kept;
}

static void add(struct curve *curve, uint64_t end, uint64_t length, struct weir_overlap *overlap)
{
    struct knot latest = curve->knots[curve->last];
    /* A call that is told of late is taken to have just ended. */
    uint64_t to = end > latest.instant ? end : latest.instant;
    uint64_t before = cut(curve, to - length);
    if (curve->last + 2 >= KNOTS)
        thin(curve);
    if (to - length > curve->knots[curve->last].instant)
        curve->knots[++curve->last] = (struct knot){to - length, before};
    curve->knots[++curve->last] = (struct knot){to, before + length};
    overlap->threads += length;
    overlap->busy = before + length;
}

/* Nothing waits long for the lock: a sample that is missed is missed in both totals. */
void weir_overlap_sample(uint64_t start, uint64_t end, bool is_io)
{
    for (int attempt = 0; __atomic_test_and_set(&held, __ATOMIC_ACQUIRE); attempt++)
        if (attempt == ATTEMPTS)
            return;
    int shift = __builtin_ctzll(weir_process.instant);
    for (int i = is_io ? WEIR_IN_IO : WEIR_IN_ANY_CALL; i < WEIR_OVERLAPS; i++)
        add(&curves[i], end >> shift, (end >> shift) - (start >> shift),
            &weir_process.image->overlaps[i]);
    __atomic_clear(&held, __ATOMIC_RELEASE);
}

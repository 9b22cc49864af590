/* Keeps what libweirtimers measures in REGION cells. */
#include "timers/recorder.h"

#include "model/region.h"
#include "runtime/cell.h"
#include "runtime/names.h"

static double ticks_per_nanosecond(void)
{
    return (double)weir_process.clock.ticks_per_second * 1e-9;
}

static bool read_work(struct weir_reading *reading)
{
    const struct weir_thread *thread = weir_thread_self();
    if (!thread)
        return false;
    double scale = 1 / ticks_per_nanosecond();
    for (int work = 0; work < WEIR_REGION_WORKS; work++)
        reading->nanoseconds[WEIR_DIAL_IO + work] =
            (int64_t)((double)weir_region_work(thread, work) * scale);
    return true;
}

static struct weir_cell *cell_for(struct weir_thread *thread, const char *path, enum weir_need need)
{
    struct weir_name *name = weir_name_label(path, need);
    if (!name)
        weir_thread_lose_call();
    return name ? weir_cell_of(thread, name, WEIR_REGION) : NULL;
}

static void begin(struct weir_region_place *place, const char *path)
{
    struct weir_thread *thread = weir_thread_self();
    if (!thread)
        return;
    if (place->stamp != weir_life.stamp || !place->cell)
        *place =
            (struct weir_region_place){weir_life.stamp, cell_for(thread, path, WEIR_NEED_FILES)};
    struct weir_cell *cell = place->cell;
    if (!cell)
        return;
    cell->slots[CELL_REGION_CALLS]++;
    for (int work = 0; work < WEIR_REGION_WORKS; work++)
        cell->own_order.latest[work] = weir_region_work(thread, work);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    cell->slots[CELL_REGION_F_UNFINISHED_TIMESTAMP] = (int64_t)weir_now();
}

/* An interval that began before a fork is the parent's to record, and so is its cell. */
static void end(const struct weir_region_place *place, const struct weir_reading *interval)
{
    struct weir_cell *cell = place->cell;
    if (!cell || place->stamp != weir_life.stamp)
        return;
    _Static_assert(CELL_REGION_F_MPI - CELL_REGION_F_ELAPSED == WEIR_DIAL_MPI, "in the same order");
    double scale = ticks_per_nanosecond();
    struct weir_thread *thread = weir_is_tracing() ? weir_thread_self() : NULL;
    struct weir_call call = {.start = (uint64_t)cell->slots[CELL_REGION_F_UNFINISHED_TIMESTAMP]};
    if (thread && call.start) {
        weir_call_stop(&call);
        weir_trace_plain(thread, &call, cell->name);
    }
    cell->slots[CELL_REGION_F_UNFINISHED_TIMESTAMP] = 0;
    for (int dial = 0; dial < WEIR_DIALS; dial++)
        cell->slots[CELL_REGION_F_ELAPSED + dial] +=
            (int64_t)((double)interval->nanoseconds[dial] * scale + 0.5);
}

static void note_misuse(void)
{
    struct weir_thread *thread = weir_thread_self();
    struct weir_cell *cell = thread ? cell_for(thread, "<MISUSE>", WEIR_NEED_TOTALS) : NULL;
    if (cell)
        cell->slots[CELL_REGION_MISUSES]++;
}

const struct weir_recorder weir_recorder_1 = {read_work, begin, end, note_misuse};

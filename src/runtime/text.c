/* Tells formatting from computing, by the pace of a stretch and by a glance at its bytes. */
#include "runtime/text.h"

#include "runtime/names.h"

/* In nanoseconds for each byte. Faster is copying, and slower is computing. Between USUAL and
 * SLOWEST it may be a mixture, so only the usual cost is charged. */
enum { FASTEST = 4, USUAL = 40, SLOWEST = 120 };
enum { GLANCE = 64 };

/* Stretches of several files, or of several threads, overlap. This lets them count once. */
static uint64_t counted_until;

static bool is_numbers(const char *sample)
{
    int digits = 0, separators = 0;
    for (const char *at = sample; at < sample + GLANCE; at++) {
        if ((signed char)*at < '\t')
            return false;
        digits += *at >= '0' && *at <= '9';
        separators += *at <= ' ' || *at == ',' || *at == ';' || *at == '|';
    }
    return digits >= GLANCE / 4 && separators > 0;
}

void weir_text_count(const struct weir_cell *file, const struct weir_stretch *stretch)
{
    if (!stretch->start || stretch->end <= stretch->start)
        return;
    /* The ticks that a nanosecond for each byte comes to. */
    double unit = (double)stretch->bytes * 1e-9 * (double)weir_process.clock.ticks_per_second;
    double length = (double)(stretch->end - stretch->start);
    if (length > SLOWEST * unit || (length < FASTEST * unit && !stretch->is_printed) ||
        weir_name_is(file->name, WEIR_NAME_NOT_A_FILE) || !is_numbers(stretch->sample))
        return;
    struct weir_cell *cell = weir_cell_of(file->owner, file->name, WEIR_TEXT);
    if (!cell)
        return;
    cell->slots[CELL_TEXT_BYTES] += stretch->bytes;
    cell->slots[CELL_TEXT_PRINTED_BYTES] += stretch->is_printed ? stretch->bytes : 0;
    uint64_t from =
        length > USUAL * unit ? stretch->end - (uint64_t)(USUAL * unit) : stretch->start;
    uint64_t counted = __atomic_load_n(&counted_until, __ATOMIC_RELAXED);
    from = counted > from ? counted : from;
    if (stretch->end > from) {
        cell->slots[CELL_TEXT_F_TIME] += (int64_t)(stretch->end - from);
        __atomic_store_n(&counted_until, stretch->end, __ATOMIC_RELAXED);
    }
}

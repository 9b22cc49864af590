/* Reads a thread's clocks. */
#include "timers/dials.h"

#include "base/clock.h"
#include "base/syscall.h"

#include <sys/resource.h>

/* Asking the kernel costs many times all the rest. For this long after it was asked, the thread is
 * taken to run in user mode. The next answer corrects that, so the error does not add up. */
enum { SAMPLE_LIFE_NS = 50000 };

static int64_t nanoseconds_of(struct timeval time)
{
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

static void take_sample(struct weir_reading *sample, int64_t now)
{
    struct timespec unused;
    struct rusage usage = {0};
    /* Without this, getrusage tells the time as of the scheduler's last tick. */
    weir_syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &unused);
    weir_syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
    *sample = (struct weir_reading){
        {now, nanoseconds_of(usage.ru_utime), nanoseconds_of(usage.ru_stime)}};
}

const struct weir_reading *weir_dials_read(struct weir_dials *dials)
{
    int64_t now = (int64_t)weir_clock_nanoseconds();
    if (now - dials->sample.nanoseconds[WEIR_DIAL_ELAPSED] > SAMPLE_LIFE_NS)
        take_sample(&dials->sample, now);
    struct weir_reading reading = dials->sample;
    reading.nanoseconds[WEIR_DIAL_USER] += now - reading.nanoseconds[WEIR_DIAL_ELAPSED];
    reading.nanoseconds[WEIR_DIAL_ELAPSED] = now;
    dials->knows_work = &weir_recorder_1 && weir_recorder_1.read_work(&reading);
    for (int dial = 0; dial < WEIR_DIALS; dial++) {
        int64_t value = reading.nanoseconds[dial] + dials->inherited.nanoseconds[dial];
        if (value > dials->latest.nanoseconds[dial])
            dials->latest.nanoseconds[dial] = value;
    }
    return &dials->latest;
}

void weir_dials_inherit(struct weir_dials *dials)
{
    dials->inherited = dials->latest;
    dials->inherited.nanoseconds[WEIR_DIAL_ELAPSED] = 0;
    dials->sample = (struct weir_reading){0};
}

/* A lock for the runtime's rare steps. Signals are blocked while it is held, so a handler can
 * neither wait for its own thread nor jump away with the lock. */
#pragma once

#include "base/syscall.h"

#include <signal.h>
#include <stdint.h>
#include <time.h>

static inline uint64_t weir_signals_block(void)
{
    uint64_t all = ~(uint64_t)0, before = 0;
    weir_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    return before;
}

static inline void weir_signals_restore(uint64_t before)
{
    weir_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, 0, sizeof before);
}

/* A sleep, because a yield would not let a holder of lower priority run. */
static inline void weir_lock_pause(void)
{
    struct timespec moment = {.tv_nsec = 1000};
    weir_syscall(SYS_nanosleep, &moment, 0);
}

struct weir_lock {
    bool held;
    uint64_t signals;
};

static inline void weir_lock_take(struct weir_lock *lock)
{
    uint64_t signals = weir_signals_block();
    while (__atomic_test_and_set(&lock->held, __ATOMIC_ACQUIRE))
        weir_lock_pause();
    lock->signals = signals;
}

static inline void weir_lock_release(struct weir_lock *lock)
{
    uint64_t signals = lock->signals;
    __atomic_clear(&lock->held, __ATOMIC_RELEASE);
    weir_signals_restore(signals);
}

/* Maps a running process's spool. A copy would cost its whole size at every snapshot. */
#include "live/reading.h"

#include <signal.h>
#include <sys/mman.h>

static char *start;
static size_t length;
static struct sigaction former;

static void *zeros_at(void *place, int flags)
{
    return mmap(place, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

/* The file was cut short. The rest of this look finds zeros. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    if ((uintptr_t)info->si_addr - (uintptr_t)start >= length ||
        zeros_at(start, MAP_FIXED) == MAP_FAILED)
        sigaction(number, &former, NULL);
}

const char *weir_live_map(int fd, size_t size)
{
    length = size + WEIR_VIEW_MARGIN;
    if ((start = zeros_at(NULL, 0)) == MAP_FAILED)
        return NULL;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &former);
    if (mmap(start, size, PROT_READ, MAP_SHARED | MAP_FIXED, fd, 0) != MAP_FAILED)
        return start;
    weir_live_unmap();
    return NULL;
}

void weir_live_unmap(void)
{
    munmap(start, length);
    sigaction(SIGBUS, &former, NULL);
}

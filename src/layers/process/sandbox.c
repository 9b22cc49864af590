/* Stands aside when the process limits its own system calls, since Weir's might be fatal to it. */
#include "layers/process/life.h"

#include <sys/prctl.h>

void weir_life_controlled(struct weir_control *event, intptr_t result)
{
    bool stops_clock = event->option == PR_SET_TSC && event->value == PR_TSC_SIGSEGV;
    if (result == 0 && (event->option == PR_SET_SECCOMP || stops_clock))
        weir_process_stand_aside();
}

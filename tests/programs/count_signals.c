/* Exits with the number of SIGRTMIN that came before SIGRTMIN+1. These queue, so none is merged. */
#include <signal.h>
#include <stdio.h>

int main(void)
{
    sigset_t both;
    sigemptyset(&both);
    sigaddset(&both, SIGRTMIN);
    sigaddset(&both, SIGRTMIN + 1);
    sigprocmask(SIG_BLOCK, &both, NULL);
    puts("ready");
    fflush(stdout);
    int count = 0;
    while (sigwaitinfo(&both, NULL) == SIGRTMIN)
        count++;
    return count;
}

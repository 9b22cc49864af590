/* Loops that start threads and processes, each of which opens one file. */
#include "loop.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void *touch(void *unused)
{
    MUST(close(open("data", O_CREAT | O_WRONLY, 0600)) == 0);
    return unused;
}

static void reap(pid_t child)
{
    int status = 0;
    MUST(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void step_thread(long index)
{
    (void)index;
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, touch, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void step_fork(long index)
{
    (void)index;
    pid_t child = fork();
    if (child == 0) {
        touch(NULL);
        _exit(0);
    }
    reap(child);
}

static void step_spawn(long index)
{
    (void)index;
    pid_t child = 0;
    char *words[] = {"touch", "data", NULL};
    MUST(posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0);
    reap(child);
}

static const struct loop loops[] = {
    {"thread", step_thread},
    {"fork", step_fork},
    {"spawn", step_spawn},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    run_loop(loops, argc, argv);
    return 0;
}

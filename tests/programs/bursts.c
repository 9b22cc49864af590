/* Usage: bursts together|apart. Threads wait for a file lock, four at a time or one at a time. */
#include "files.h"

#include <pthread.h>
#include <sys/file.h>

enum { THREADS = 4, ROUNDS = 5, HOLD_MICROSECONDS = 20000 };

static pthread_barrier_t gate;

static void *wait_for_lock(void *unused)
{
    int fd = open("lock", O_RDONLY);
    pthread_barrier_wait(&gate);
    CHECK(flock(fd, LOCK_SH) == 0 && close(fd) == 0);
    return unused;
}

static void burst(int fd, int count)
{
    pthread_t threads[THREADS];
    CHECK(flock(fd, LOCK_EX) == 0);
    pthread_barrier_init(&gate, NULL, (unsigned)count + 1);
    for (int i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, wait_for_lock, NULL) == 0);
    pthread_barrier_wait(&gate);
    usleep(HOLD_MICROSECONDS);
    CHECK(flock(fd, LOCK_UN) == 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&gate);
    usleep(3 * HOLD_MICROSECONDS);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    int fd = create("lock");
    for (int round = 0; round < ROUNDS; round++)
        burst(fd, strcmp(argv[1], "together") == 0 ? THREADS : 1);
}

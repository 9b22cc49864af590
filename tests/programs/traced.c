/* Makes calls whose trace is known by construction. */
#include "cases.h"
#include "check.h"

#include <aio.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static char data[1 << 16];
static long amount;
static int fd;

static void open_data(void)
{
    CHECK((fd = open("data", O_RDWR | O_CREAT, 0600)) >= 0);
}

static void posix(void)
{
    open_data();
    CHECK(write(fd, data, 100) == 100);
    CHECK(write(fd, data, 50) == 50);
    CHECK(pwrite(fd, data, 7, 1L << 33) == 7);
    CHECK(lseek(fd, 20, SEEK_SET) == 20);
    usleep(50000);
    CHECK(read(fd, data, 30) == 30);
    CHECK(pread(fd, data, 1, -1) < 0);
    CHECK(ftruncate(fd, 150) == 0);
    CHECK(fsync(fd) == 0);
    CHECK(close(fd) == 0);
    CHECK(unlink("data") == 0);
}

static void stdio(void)
{
    FILE *file = fopen("text", "w+");
    for (int i = 0; i < 3; i++)
        CHECK(fwrite(data, 5, 2, file) == 2);
    CHECK(fprintf(file, "%d\n", 123) == 4);
    CHECK(fwrite(data, 1, 10000, file) == 10000);
    CHECK(fflush(file) == 0);
    CHECK(fseek(file, 30, SEEK_SET) == 0);
    CHECK(fgetc(file) == '1');
    CHECK(fgets(data, 100, file) == data);
    CHECK(fclose(file) == 0);
}

static void background(void)
{
    open_data();
    struct aiocb block = {.aio_fildes = fd, .aio_buf = data, .aio_nbytes = 64, .aio_offset = 512};
    CHECK(aio_write(&block) == 0);
    CHECK(aio_suspend(&(const struct aiocb *){&block}, 1, NULL) == 0);
    CHECK(aio_return(&block) == 64);
}

/* The Nth read is at offset N. */
static void *read_on(void *unused)
{
    for (long i = 0; i < amount; i++)
        CHECK(pread(fd, data, 1, i) >= 0);
    return unused;
}

static void preads(void)
{
    open_data();
    read_on(NULL);
}

/* Later threads take over the states of earlier ones. */
static void family(void)
{
    open_data();
    pthread_t threads[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++)
            CHECK(pthread_create(&threads[i], NULL, read_on, NULL) == 0);
        for (int i = 0; i < 2; i++)
            CHECK(pthread_join(threads[i], NULL) == 0);
    }
    CHECK(pwrite(fd, data, 0, 0) == 0);
    pid_t child = fork();
    read_on(NULL);
    if (child == 0)
        _exit(0);
    CHECK(wait(NULL) == child);
}

static void every(long microseconds, void (*handler)(int))
{
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void killed(void)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    open_data();
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = amount * 1000}, NULL);
    amount = __LONG_MAX__;
    read_on(NULL);
}

static sigjmp_buf before;

static void interrupt(int number)
{
    static int count;
    CHECK(pwrite(fd, data, 3, 5) == 3);
    if (count++ % 2)
        siglongjmp(before, number);
}

static void interrupted(void)
{
    static volatile long done;
    open_data();
    if (!sigsetjmp(before, 1))
        every(100, interrupt);
    for (; done < amount; done++)
        CHECK(pread(fd, data, 1, (1 << 20) + done) == 0);
    every(0, SIG_IGN);
}

static void limited(void)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 19, 1 << 19}) == 0);
    preads();
}

int main(int argc, char **argv)
{
    amount = argc > 2 ? atol(argv[2]) : 0;
    return RUN_CASE(argv[1], CASE(posix), CASE(stdio), CASE(background), CASE(preads), CASE(family),
                    CASE(killed), CASE(interrupted), CASE(limited));
}

/* Uses and misuses <weir/weir.h>. Every check holds with and without the profiler. */
#include "cases.h"
#include "check.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <weir/weir.h>

#define BEGIN(name) CHECK(weir_region_begin(name) == WEIR_REGION_OK)
#define END(name) CHECK(weir_region_end(name) == WEIR_REGION_OK)

static struct weir_region reading(const char *path)
{
    struct weir_region region;
    CHECK(weir_region_read(path, &region) == WEIR_REGION_OK);
    return region;
}

static double processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void compute(double seconds)
{
    for (double end = processor_time() + seconds; processor_time() < end;)
        for (volatile int i = 0; i < 100000;)
            i++;
}

static void save(void)
{
    static char data[1 << 20];
    int fd = open("data", O_WRONLY | O_CREAT, 0600);
    CHECK(write(fd, data, sizeof data) == sizeof data && close(fd) == 0);
}

static void nest(void)
{
    errno = EDOM;
    BEGIN("solve");
    CHECK(errno == EDOM);
    for (int i = 0; i < 3; i++) {
        WEIR_REGION("assemble");
        compute(0.02);
    }
    BEGIN("sleep");
    usleep(50000);
    END("sleep");
    BEGIN("save");
    save();
    END("save");
    struct weir_region running = reading("solve");
    CHECK(running.is_running && running.last.elapsed >= 0.11);
    END("solve");
    CHECK(!reading("solve").is_running && reading("solve").total.elapsed > running.total.elapsed);
    struct weir_region assemble = reading("solve/assemble");
    CHECK(assemble.calls == 3 && assemble.total.elapsed >= assemble.last.elapsed + 0.04);
    struct weir_times sleep = reading("solve/sleep").total;
    CHECK(sleep.elapsed >= 0.05 && sleep.user + sleep.system < 0.02);
    struct weir_times all = reading("solve").total;
    CHECK(all.user + all.system >= 0.059 && all.user > all.system);
    printf("%.9f %.9f %.9f %.9f %.9f\n", all.elapsed, all.user, all.system, all.io, all.mpi);
}

/* Many intervals that are each too short for the kernel to be asked. */
static void brief(void)
{
    double start = processor_time();
    BEGIN("outer");
    int fd = open("/dev/zero", O_RDONLY);
    static char data[1 << 16];
    while (processor_time() < start + 0.2) {
        WEIR_REGION("inner");
        CHECK(read(fd, data, sizeof data) == sizeof data);
    }
    END("outer");
    struct weir_times outer = reading("outer").total;
    CHECK(outer.user + outer.system > 0.199);
    CHECK(outer.user + outer.system < processor_time() - start + 0.001);
    CHECK(reading("outer/inner").total.system > 0);
}

static void misuse(void)
{
    char longest[WEIR_REGION_LONGEST_NAME + 2] = {0};
    memset(longest, 'x', WEIR_REGION_LONGEST_NAME + 1);
    CHECK(weir_region_end("never") == WEIR_REGION_NOT_OPEN);
    BEGIN("outer");
    const char *bad[] = {NULL, "", "a/b", longest};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        CHECK(weir_region_begin(bad[i]) == WEIR_REGION_BAD_NAME);
        CHECK(weir_region_end(bad[i]) == WEIR_REGION_BAD_NAME);
    }
    BEGIN(longest + 1);
    CHECK(weir_region_end("other") == WEIR_REGION_NOT_OPEN);
    CHECK(weir_region_end("outer") == WEIR_REGION_LEFT_OPEN);
    CHECK(weir_region_end("outer") == WEIR_REGION_NOT_OPEN);
    CHECK(weir_region_read("outer/", NULL) == WEIR_REGION_NOT_FOUND);
    CHECK(weir_region_read(NULL, NULL) == WEIR_REGION_BAD_NAME);
    CHECK(!reading("outer").is_running);
    CHECK(strstr(weir_region_status_text(WEIR_REGION_TOO_DEEP), "deep") != NULL);
}

static void excess(void)
{
    enum { MANY = 1000000 };
    for (int i = 0; i < MANY; i++)
        CHECK(weir_region_begin("r") == (i < WEIR_REGION_DEEPEST ? 0 : WEIR_REGION_TOO_DEEP));
    for (int i = MANY; i-- > 0;)
        CHECK(weir_region_end("r") == (i < WEIR_REGION_DEEPEST ? 0 : WEIR_REGION_TOO_DEEP));
    for (int i = WEIR_REGION_DEEPEST; i < MANY; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        enum weir_region_status expected = i < WEIR_REGION_MOST ? 0 : WEIR_REGION_TOO_MANY;
        CHECK(weir_region_begin(name) == expected && weir_region_end(name) == expected);
    }
    BEGIN("r");
    END("r");
}

static void *work(void *unused)
{
    BEGIN("worker");
    for (int i = 0; i < 1000; i++) {
        WEIR_REGION("task");
    }
    CHECK(reading("worker/task").calls == 1000);
    return unused;
}

static void threads(void)
{
    WEIR_REGION("main");
    for (int round = 0; round < 2; round++) {
        pthread_t workers[4];
        for (int i = 0; i < 4; i++)
            CHECK(pthread_create(&workers[i], NULL, work, NULL) == 0);
        for (int i = 0; i < 4; i++)
            CHECK(pthread_join(workers[i], NULL) == 0);
    }
}

static void forked(void)
{
    WEIR_REGION("parent");
    compute(0.05);
    pid_t child = 1;
    for (int i = 0; i < 2; i++) {
        child = i ? fork() : child;
        WEIR_REGION("both");
        compute(0.01);
        save();
    }
    struct weir_times both = reading("parent/both").last;
    CHECK(both.user + both.system >= 0.009 && both.io != 0);
    int status = 0;
    CHECK(!child || (waitpid(child, &status, 0) == child && status == 0));
}

static void linger(void)
{
    BEGIN("solve");
    save();
    usleep(100000);
}

static void killed(void)
{
    linger();
    raise(SIGKILL);
}

static void replaced(void)
{
    linger();
    execlp("sleep", "sleep", "0.3", NULL);
}

int main(int argc, char **argv)
{
    return RUN_CASE(argv[argc - 1], CASE(nest), CASE(brief), CASE(misuse), CASE(excess),
                    CASE(threads), CASE(forked), CASE(linger), CASE(killed), CASE(replaced));
}

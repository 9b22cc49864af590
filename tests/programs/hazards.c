/* File I/O at the awkward moments of a process's life. The argument names the moment. */
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "files.h"

enum { THREADS = 4000, AT_ONCE = 8, ROUNDS = 200 };

static int fd;
static FILE *stream;
static pthread_key_t key;
static volatile sig_atomic_t handled;

static void put_at_thread_exit(void *unused)
{
    (void)unused;
    put(fd, 3);
}

static void *live_briefly(void *unused)
{
    void *volatile memory = malloc(100000);
    pthread_setspecific(key, &key);
    put(fd, 7);
    free(memory);
    return unused;
}

static void short_threads(void)
{
    pthread_t threads[AT_ONCE];
    put(fd, 0); /* so that a profiler's own key comes first, and is destroyed first */
    CHECK(pthread_key_create(&key, put_at_thread_exit) == 0);
    for (int started = 0; started < THREADS; started += AT_ONCE) {
        for (int i = 0; i < AT_ONCE; i++)
            CHECK(pthread_create(&threads[i], NULL, live_briefly, NULL) == 0);
        for (int i = 0; i < AT_ONCE; i++)
            CHECK(pthread_join(threads[i], NULL) == 0);
    }
}

static void clean_up(void *unused)
{
    (void)unused;
    make_file("cleanup", 1);
}

static void *block_on(void *input)
{
    pthread_cleanup_push(clean_up, NULL);
    if (input == stream)
        CHECK(fgets(block, 9, stream) != NULL);
    else
        CHECK(read(fileno(stream), block, 1) == 1);
    pthread_cleanup_pop(0);
    return NULL;
}

/* Threads are cancelled in read and in fgets, and the stream must stay usable. */
static void cancellation(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0 && (stream = fdopen(ends[0], "r")));
    for (int i = 0; i < ROUNDS; i++) {
        pthread_t thread;
        void *result;
        CHECK(pthread_create(&thread, NULL, block_on, i % 2 ? stream : NULL) == 0);
        usleep(i % 3 * 100);
        CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
        CHECK(result == PTHREAD_CANCELED);
    }
    put(ends[1], 1);
    CHECK(fgetc(stream) == 0);
}

static void handle(int number)
{
    (void)number;
    int saved = errno;
    if (handled < ROUNDS) {
        char name[] = {'h', (char)('a' + handled / 26), (char)('a' + handled % 26), 0};
        make_file(name, 5);
        put(fd, 1);
        handled++;
    }
    errno = saved;
}

/* The handler makes new files, and shares a descriptor with the calls that it interrupts. */
static void signals(void)
{
    long loops = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    for (; handled < ROUNDS; loops++) {
        put(fd, 1);
        make_file("loop", 1);
    }
    printf("%ld\n", loops);
}

/* The parent waits for the daemon, through a pipe that the daemon holds. */
static void daemonise(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    put(fd, 1);
    if (fork() == 0) {
        CHECK(daemon(1, 0) == 0);
        put(fd, 10);
        CHECK(dup2(ends[1], 0) == 0);
        closefrom(1);
        make_file("daemon", 100);
        CHECK(chdir("/") == 0);
        exit(0);
    }
    close(ends[1]);
    CHECK(read(ends[0], block, 1) == 0 && wait(NULL) > 0);
}

/* Threads allocate, and so do the children of a fork and an exec. */
static void allocation(void)
{
    pthread_t thread;
    int status;
    CHECK(pthread_key_create(&key, put_at_thread_exit) == 0);
    CHECK(pthread_create(&thread, NULL, live_briefly, NULL) == 0);
    if (fork() == 0) {
        CHECK((stream = fopen("child", "w")) && fputs("12345", stream) >= 0 && !fclose(stream));
        execlp("sh", "sh", "-c", "echo 678 >>child", NULL);
    }
    CHECK(wait(&status) > 0 && status == 0 && pthread_join(thread, NULL) == 0);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } moments[] = {{"threads", short_threads},
                   {"cancellation", cancellation},
                   {"signals", signals},
                   {"daemon", daemonise},
                   {"allocation", allocation}};
    CHECK(count == 2);
    fd = create("data");
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++)
        if (strcmp(words[1], moments[i].name) == 0)
            moments[i].run();
    return 0;
}

/* Usage: oddities CASE. Rare but lawful ways to use libc, each of which must go as without Weir. */
#include "files.h"

#include <linux/seccomp.h>
#include <locale.h>
#include <mntent.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <wchar.h>

static void *volatile nothing, *volatile wild = (void *)8;

static void reap(void)
{
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}

static void null_streams(void)
{
    CHECK(endmntent(nothing) == 1 && ungetc(EOF, nothing) == EOF);
    CHECK(fwrite(block, 1, 0, nothing) == 0 && fread(block, 1, 0, nothing) == 0);
}

static void wild_exec(void)
{
    char *words[] = {"true", NULL};
    CHECK(execve(wild, words, environ) == -1 && errno == EFAULT);
    CHECK(execve("/bin/true", words, wild) == -1 && errno == EFAULT);
}

static void wide_buffer(void)
{
    static char buffer[16 << 20];
    CHECK(setlocale(LC_ALL, "C.UTF-8") != NULL && ftruncate(create("f"), 4 << 20) == 0);
    FILE *stream = fopen("f", "r");
    CHECK(stream && setvbuf(stream, buffer, _IOFBF, sizeof buffer) == 0);
    for (int i = 0; i < 3 << 20; i++)
        CHECK(fgetwc(stream) == 0);
    CHECK(fclose(stream) == 0);
}

static int holder;
static volatile pid_t child = -1;

static void fork_and_unlock(int number)
{
    (void)number;
    if ((child = fork()) > 0) {              /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
        syscall(SYS_flock, holder, LOCK_UN); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
        waitpid(child, NULL, 0);
    }
}

static void fork_in_handler(void)
{
    int fd = create("f");
    holder = (int)syscall(SYS_openat, AT_FDCWD, "f", O_RDWR);
    CHECK(syscall(SYS_flock, holder, LOCK_EX) == 0 && signal(SIGALRM, fork_and_unlock) != SIG_ERR);
    ualarm(50000, 0);
    CHECK(flock(fd, LOCK_EX) == 0);
    if (child)
        put(fd, 10);
}

/* The child can make no spool, and its descriptor 2 is a file of data. */
static void child_without_spool(void)
{
    CHECK(dup2(create("f"), STDERR_FILENO) == STDERR_FILENO);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}) == 0);
    put(STDERR_FILENO, 10);
    if (fork() == 0)
        _exit(0);
    reap();
}

static void child_without_descriptors(void)
{
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16}) == 0);
    while (dup(STDERR_FILENO) >= 0)
        continue;
    if (fork() == 0) {
        close(15);
        make_file("f", 10);
        _exit(0);
    }
    reap();
}

static void enter_sandbox(int by_prctl)
{
    int fd = create("f");
    put(fd, 10);
    CHECK((by_prctl ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT)
                    : syscall(SYS_seccomp, SECCOMP_SET_MODE_STRICT, 0, NULL)) == 0);
    for (int i = 0; i < 10; i++)
        put(fd, 8000);
    syscall(SYS_exit, 0);
}

static void sandbox(void)
{
    enter_sandbox(1);
}

static void raw_sandbox(void)
{
    enter_sandbox(0);
}

static void put_inline(FILE *stream)
{
    for (int i = 0; i < 1000; i++)
        CHECK(putc_unlocked('x', stream) == 'x');
}

static void inline_after_fork(void)
{
    FILE *stream = fopen("f", "w");
    CHECK(stream && fputs("0123456789", stream) >= 0 && fflush(stream) == 0);
    if (fork() == 0)
        put_inline(stream);
    else
        reap();
}

static void inline_after_dup2(void)
{
    CHECK(dup2(create("before"), STDOUT_FILENO) >= 0 && puts("a") >= 0 && fflush(stdout) == 0);
    CHECK(dup2(create("f"), STDOUT_FILENO) >= 0);
    put_inline(stdout);
}

static void word_like_eof(void)
{
    FILE *stream = fopen("f", "w+");
    CHECK(stream && putw(EOF, stream) == 0 && fseek(stream, 0, SEEK_SET) == 0);
    CHECK(getw(stream) == EOF && !feof(stream) && getw(stream) == EOF && feof(stream));
}

static void moved_directory(void)
{
    CHECK(mkdir("old", 0700) == 0);
    int directory = open("old", O_RDONLY);
    CHECK(close(openat(directory, "first", O_WRONLY | O_CREAT, 0600)) == 0);
    CHECK(rename("old", "new") == 0);
    put(openat(directory, "f", O_WRONLY | O_CREAT, 0600), 10);
}

static void mapped_sync(void)
{
    int fd = create("f");
    put(fd, 4096);
    CHECK(msync(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, fd, 0), 4096, MS_SYNC) == 0);
}

static void raw_copy(void)
{
    make_file("source", 100);
    CHECK(syscall(SYS_copy_file_range, open("source", O_RDONLY), NULL, create("f"), NULL, 999, 0) ==
          100);
}

int main(int argc, char **argv)
{
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        CASE(null_streams),
        CASE(wild_exec),
        CASE(wide_buffer),
        CASE(fork_in_handler),
        CASE(child_without_spool),
        CASE(child_without_descriptors),
        CASE(sandbox),
        CASE(inline_after_fork),
        CASE(inline_after_dup2),
        CASE(word_like_eof),
        CASE(moved_directory),
        CASE(raw_sandbox),
        CASE(mapped_sync),
        CASE(raw_copy),
    };
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    return 2;
}

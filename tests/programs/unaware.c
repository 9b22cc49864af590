/* Prints what a program could notice of a profiler, to the file "seen". With arguments, it instead
 * runs them in a sandbox where no process can be made. */
#include "files.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static void run_in_sandbox(char **words)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    CHECK(execvp(words[0], words) == 0);
}

int main(int argc, char **argv)
{
    int first_errno = errno;
    if (argc > 1)
        run_in_sandbox(argv + 1);
    unsigned long descriptors = 0;
    for (int fd = 0; fd < 64; fd++)
        descriptors |= (unsigned long)(fcntl(fd, F_GETFD) >= 0) << fd;
    sigset_t pending, blocked;
    CHECK(sigpending(&pending) == 0 && sigprocmask(SIG_BLOCK, NULL, &blocked) == 0);
    int has_child = waitpid(-1, NULL, WNOHANG | __WALL) >= 0, foreign = 0;
    for (char **entry = environ; *entry; entry++)
        foreign += strncmp(*entry, "WEIR_", strlen("WEIR_")) != 0;
    int length =
        snprintf(block, sizeof block,
                 "errno %d descriptors %lx child %d SIGCHLD %d blocked %d %d umask %o "
                 "variables %d\n",
                 first_errno, descriptors, has_child, sigismember(&pending, SIGCHLD),
                 sigismember(&blocked, SIGCHLD), sigismember(&blocked, SIGTERM), umask(0), foreign);
    int fd = create("seen");
    put(fd, length);
    CHECK(close(fd) == 0);
    puts("done");
    return 0;
}

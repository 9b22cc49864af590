/* A malloc that opens, writes and maps files. A wrapper that allocates
 * would come back into it, and the process then ends with status 99. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *__libc_malloc(size_t size);               /* NOLINT: glibc's names */
void *__libc_calloc(size_t count, size_t size); /* NOLINT */
void *__libc_realloc(void *old, size_t size);   /* NOLINT */

static __thread __attribute__((tls_model("initial-exec"))) volatile int inside;

static void use_files(void)
{
    if (inside++)
        _exit(99);
    int fd = open("allocations", O_CREAT | O_RDWR | O_APPEND, 0600);
    if (write(fd, "x", 1) != 1 || munmap(mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0), 1) != 0)
        _exit(98);
    close(fd);
    inside--;
}

void *malloc(size_t size)
{
    use_files();
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    use_files();
    return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    use_files();
    return __libc_realloc(old, size);
}

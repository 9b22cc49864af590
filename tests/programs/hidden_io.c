/* Writes 8 MiB to a file and reads 4 MiB back, by raw system calls if there is an argument. */
#include <sys/syscall.h>

#include "files.h"

int main(int argc, char **argv)
{
    (void)argv;
    int fd = create("hidden");
    long size = sizeof block;
    for (long done = 0; done < 8 << 20; done += size)
        CHECK((argc > 1 ? syscall(SYS_write, fd, block, size) : write(fd, block, size)) == size);
    CHECK(lseek(fd, 0, SEEK_SET) == 0);
    for (long done = 0; done < 4 << 20; done += size)
        CHECK((argc > 1 ? syscall(SYS_read, fd, block, size) : read(fd, block, size)) == size);
    return 0;
}

/* The calls that _FORTIFY_SOURCE and _FILE_OFFSET_BITS rename. Sizes and flags are hidden from the
 * compiler, so that it must use the checking forms. */
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "files.h"

static volatile size_t ten = 10;
static volatile int reading = O_RDONLY;

int main(void)
{
    char buffer[PATH_MAX];
    struct stat info;
    FILE *file = fopen("data", "w+");
    CHECK(fprintf(file, "%099zu\n", ten) == 100 && fseeko(file, 0, SEEK_SET) == 0);
    CHECK(fread(buffer, 1, ten, file) == 10 && fread_unlocked(buffer, 1, ten, file) == 10);
    CHECK(fgets(buffer, (int)ten, file) && fgets_unlocked(buffer, (int)ten, file));
    CHECK(fscanf(file, "%2s", buffer) == 1 && fclose(file) == 0);

    int fd = open("data", reading), other = openat(AT_FDCWD, "data", reading);
    CHECK(read(fd, buffer, ten) == 10 && pread(other, buffer, ten, 50) == 10);
    CHECK(preadv2(fd, &(struct iovec){buffer, ten}, 1, 80, 0) == 10);
    CHECK(lseek(fd, 0, SEEK_END) == 100 && fcntl(fd, F_DUPFD, 0) >= 0);
    CHECK(stat("data", &info) == 0 && fstat(fd, &info) == 0);
    CHECK(mmap(NULL, ten, PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED);

    fd = creat("data", 0600);
    CHECK(dprintf(fd, "%zu", ten) == 2 && pwrite(fd, buffer, ten, 2) == 10);
    CHECK(ftruncate(fd, 5) == 0 && truncate("data", 0) == 0);
    CHECK(realpath("data", buffer) && pathconf("data", _PC_NAME_MAX) > 0);
    CHECK(symlink("data", "link") == 0 && readlink("link", buffer, ten) == 4);
    return 0;
}

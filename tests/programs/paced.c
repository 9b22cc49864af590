/* Usage: paced MILLISECONDS. Writes 6000 bytes, waits that long, and reads 5000. Then writes 300
 * bytes through a stream. */
#include "files.h"

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    int fd = create("paced");
    put(fd, 6000);
    CHECK(usleep(atoi(argv[1]) * 1000) == 0);
    CHECK(pread(fd, block, 5000, 0) == 5000);

    FILE *stream = fdopen(fd, "w");
    CHECK(stream != NULL);
    CHECK(fwrite(block, 1, 300, stream) == 300);
    return fclose(stream);
}

/* Writes and reads 100 files through descriptors and streams, then prints its resident KiB. */
#include "files.h"

int main(void)
{
    char text[256];
    for (int i = 0; i < 100; i++) {
        snprintf(text, sizeof text, "file-%d", i);
        make_file(text, 100);
        FILE *stream = fopen(text, "r");
        CHECK(stream != NULL);
        CHECK(fread(block, 1, 100, stream) == 100);
        CHECK(fclose(stream) == 0);
    }

    FILE *memory = fopen("/proc/self/smaps_rollup", "r");
    CHECK(memory != NULL);
    long resident = 0;
    while (fgets(text, sizeof text, memory) && sscanf(text, "Rss: %ld", &resident) != 1)
        continue;
    CHECK(resident > 0);
    printf("%ld\n", resident);
    return fclose(memory);
}

/* Uses 64 MiB and at least 0.2 s of user time, writes its process id to "pid", and exits with 3. */
#include <sys/resource.h>

#include "files.h"

enum { MEMORY = 64 << 20 };

int main(void)
{
    static volatile char memory[MEMORY];
    struct rusage usage;
    do {
        for (int i = 0; i < MEMORY; i += 64)
            memory[i]++;
        CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    } while (usage.ru_utime.tv_sec == 0 && usage.ru_utime.tv_usec < 200000);

    FILE *stream = fopen("pid", "w");
    CHECK(stream != NULL);
    CHECK(fprintf(stream, "%10d", getpid()) == 10);
    CHECK(fclose(stream) == 0);
    return 3;
}

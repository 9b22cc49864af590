/* Fuzzes the readers of Darshan 3 and 2.x logs. The seeds decide which. */
#include "walk.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    walk_bytes(data, size);
    return 0;
}

/* Usage: many_files COUNT LENGTH. Creates files with names of that length in the current folder,
 * writes 3 bytes to each and deletes it. */
#include "files.h"

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    int count = atoi(argv[1]);
    for (int i = 0; i < count; i++) {
        char name[256];
        snprintf(name, sizeof name, "%0*d", atoi(argv[2]), i);
        make_file(name, 3);
        CHECK(unlink(name) == 0);
    }
    return 0;
}

/* Usage: ending SIGNAL. Writes 1000 bytes to a file that it leaves open, and raises the signal. */
#include <signal.h>

#include "files.h"

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    put(create("unclosed"), 1000);
    return raise(atoi(argv[1]));
}

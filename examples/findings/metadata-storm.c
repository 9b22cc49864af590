/* Looks for a file that asks it to stop, at every step. `fixed` looks once in 10,000 steps. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { STEPS = 500000 };

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    double sum = 0;
    struct stat status;
    for (int step = 0; step < STEPS; step++) {
        if ((!fixed || step % 10000 == 0) && stat("stop", &status) == 0)
            errx(1, "asked to stop");
        sum += 1.0 / (step + 1);
    }
    printf("%f\n", sum);
    return 0;
}

/* Saves each sample in a file of its own. `fixed` appends them all to one. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLES = 8000 };
static char sample[1000];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    FILE *file = NULL;
    for (int i = 0; i < SAMPLES; i++) {
        char name[32];
        snprintf(name, sizeof name, "sample-%d.dat", i);
        if (!file)
            file = fopen(name, "w");
        if (!file || fwrite(sample, sizeof sample, 1, file) != 1)
            err(1, "%s", name);
        if (!fixed || i == SAMPLES - 1) {
            fclose(file);
            file = NULL;
        }
    }
    return 0;
}

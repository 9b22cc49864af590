/* Computes, and prints every point as text after each step. `fixed` writes the array in binary. */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { STEPS = 20, SWEEPS = 50, POINTS = 50000 };
static double field[POINTS];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    FILE *file = fopen("field.out", "w");
    if (!file)
        err(1, "field.out");
    for (int step = 0; step < STEPS; step++) {
        for (int sweep = 0; sweep < SWEEPS; sweep++)
            for (int i = 1; i < POINTS; i++)
                field[i] = (field[i] + field[i - 1]) / 2 + 0.37;
        if (fixed)
            fwrite(field, sizeof field, 1, file);
        else
            for (int i = 0; i < POINTS; i++)
                fprintf(file, "%.15e\n", field[i]);
    }
    return fclose(file) || remove("field.out");
}

/* Times the phases of a program with <weir/weir.h>. It works with or without `weir run`. */
#include <stdio.h>
#include <weir/weir.h>

enum { POINTS = 1 << 20, STEPS = 4 };

static double field[POINTS];

static void assemble(int step)
{
    WEIR_REGION("assemble");
    for (int i = 0; i < POINTS; i++)
        field[i] += 1.0 / (i + step + 1);
}

static bool save(void)
{
    WEIR_REGION("save");
    FILE *file = fopen("field.dat", "wb");
    if (!file)
        return false;
    bool is_written = fwrite(field, sizeof field, 1, file) == 1;
    return fclose(file) == 0 && is_written;
}

int main(void)
{
    weir_region_begin("solve");
    for (int step = 0; step < STEPS; step++) {
        assemble(step);
        if (!save()) {
            perror("field.dat");
            return 1;
        }
        struct weir_region saving;
        weir_region_read("solve/save", &saving);
        printf("step %d saved in %s, at %s\n", step, weir_format_duration(saving.last.elapsed).text,
               weir_format_rate(weir_ratio(sizeof field, saving.last.elapsed)).text);
    }
    weir_region_end("solve");
    return 0;
}

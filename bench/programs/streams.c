/* Loops of calls on a stream. */
#include "loop.h"

enum { LINES = 5000 };

static const char line[] = "1234567890\n";
static FILE *file;

/* Starts again before the file's end, so that any count fits in it. */
static FILE *stream(long index)
{
    if (index % LINES == 0)
        rewind(file);
    return file;
}

static void step_getc(long index)
{
    MUST(getc(stream(index)) != EOF);
}

static void step_putc(long index)
{
    MUST(putc('x', stream(index)) != EOF);
}

static void step_getline(long index)
{
    static char *text;
    static size_t room;
    MUST(getline(&text, &room, stream(index)) > 0);
}

static void step_fgets(long index)
{
    char text[sizeof line];
    MUST(fgets(text, sizeof text, stream(index)) != NULL);
}

static void step_fread(long index)
{
    char text[8];
    MUST(fread(text, sizeof text, 1, stream(index)) == 1);
}

static void step_fwrite(long index)
{
    MUST(fwrite(line, sizeof line, 1, stream(index)) == 1);
}

static void step_fprintf(long index)
{
    MUST(fprintf(stream(index), "%ld\n", index) > 0);
}

static void step_fscanf(long index)
{
    char word[16];
    MUST(fscanf(stream(index), "%15s", word) == 1);
}

static void step_fopen(long index)
{
    (void)index;
    FILE *again = fopen("text", "r");
    MUST(again && fclose(again) == 0);
}

static const struct loop loops[] = {
    {"getc", step_getc},       {"putc", step_putc},
    {"getline", step_getline}, {"fgets", step_fgets},
    {"fread", step_fread},     {"fwrite", step_fwrite},
    {"fprintf", step_fprintf}, {"fscanf", step_fscanf},
    {"fopen", step_fopen},     {NULL, NULL},
};

int main(int argc, char **argv)
{
    file = fopen("text", "w+");
    MUST(file != NULL);
    for (int i = 0; i < LINES; i++)
        fputs(line, file);
    run_loop(loops, argc, argv);
    return fclose(file) != 0;
}

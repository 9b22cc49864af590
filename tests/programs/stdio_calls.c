/* Stream calls with known counts. Each function works on the file of its own name. */
#include "files.h"

static FILE *opened(FILE *stream)
{
    CHECK(stream != NULL);
    return stream;
}

static void mixed(void)
{
    FILE *stream = opened(fopen("mixed", "w"));
    CHECK(fwrite(block, 10, 800, stream) == 800);
    CHECK(fputs("hello\n", stream) >= 0);
    CHECK(fprintf(stream, "%d\n", 12345) == 6);
    CHECK(fputc('x', stream) == 'x');
    CHECK(fputc('y', stream) == 'y');
    CHECK(fflush(stream) == 0);
    CHECK(fclose(stream) == 0);

    char line[32];
    int number;
    stream = opened(fopen("mixed", "r"));
    CHECK(fread(block, 1, 8000, stream) == 8000);
    CHECK(fgets(line, sizeof line, stream) != NULL);
    CHECK(fscanf(stream, "%d", &number) == 1 && number == 12345);
    CHECK(fseek(stream, 8012, SEEK_SET) == 0);
    CHECK(fgetc(stream) == 'x');
    rewind(stream);
    CHECK(fseeko(stream, 0, SEEK_END) == 0);
    CHECK(fgetc(stream) == EOF);
    CHECK(fclose(stream) == 0);
}

static void appended(void)
{
    make_file("appended", 500);
    FILE *stream = opened(fopen("appended", "a"));
    CHECK(fwrite(block, 1, 20, stream) == 20);
    CHECK(fclose(stream) == 0);
}

static void from_descriptor(void)
{
    int fd = create("from_descriptor");
    put(fd, 100);
    FILE *stream = opened(fdopen(fd, "w"));
    CHECK(fwrite(block, 1, 30, stream) == 30);
    CHECK(fclose(stream) == 0);
}

int main(void)
{
    mixed();
    appended();
    from_descriptor();
    return 0;
}

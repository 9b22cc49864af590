/* Reads through libweirlog. Usage: reader MODULE LOG. Prints how many rows and events it met. */
#include <err.h>
#include <stdio.h>
#include <weir/log.h>

enum { BATCH = 512 };

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: reader MODULE LOG");
    struct weir_error error;
    struct weir_log *log = weir_log_open(argv[2], &error);
    if (!log)
        errx(1, "%s", error.message);
    const struct weir_section *section = weir_log_find_section(log, argv[1]);
    if (!section)
        errx(1, "%s has no %s", argv[2], argv[1]);
    struct weir_cursor *cursor = weir_cursor_open(section, WEIR_RECORDS, &error);
    enum weir_step step = WEIR_STEP_FAILED;
    size_t total = 0;
    while (cursor && (step = weir_cursor_next(cursor, &error)) == WEIR_STEP_ROW) {
        total++;
        for (size_t count = weir_section_is_trace(section) ? BATCH : 0; count; total += count) {
            struct weir_trace_event events[BATCH];
            if (!weir_cursor_events(cursor, events, &count, &error))
                errx(1, "%s", error.message);
        }
    }
    if (step == WEIR_STEP_FAILED)
        errx(1, "%s", error.message);
    printf("%zu\n", total);
    weir_cursor_close(cursor);
    weir_log_close(log);
    return 0;
}

/* Shows pages in the terminal, and takes keys. */
#include "cli/top.h"

#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { FEW_FILES = 5 };

struct screen {
    int top; /* the first line shown, which drawing keeps inside the page */
    int left;
    bool has_many_files, is_paused, is_done;
};

/* Stops at the edge, where curses would go on in the next row. */
static void draw_text(int row, int left, const char *text)
{
    mbstate_t state = {0};
    move(row, 0);
    for (int column = -left; *text;) {
        wchar_t character;
        size_t length = mbrtowc(&character, text, strlen(text), &state);
        bool is_valid = length <= MB_LEN_MAX;
        bool is_printable = is_valid && wcwidth(character) >= 0;
        int width = is_printable ? wcwidth(character) : 1;
        if (column + width > COLS)
            return;
        if (column >= 0)
            addnstr(is_printable ? text : "?", is_printable ? (int)length : 1);
        column += width;
        text += is_valid ? length : 1;
        state = (mbstate_t){0};
    }
}

static void draw(struct screen *screen, const struct weir_live *live)
{
    static const attr_t looks[] = {
        [WEIR_TOP_TITLE] = A_BOLD, [WEIR_TOP_HEADING] = A_REVERSE, [WEIR_TOP_ALARM] = A_BOLD};
    struct weir_top_page page =
        weir_top_page(live, COLS, screen->has_many_files ? WEIR_LIVE_BUSIEST : FEW_FILES);
    int rows = LINES - 1, count = (int)page.count;
    screen->top = screen->top > count - rows ? count - rows : screen->top;
    screen->top = screen->top < 0 ? 0 : screen->top;
    erase();
    for (int row = 0; row < rows && screen->top + row < count; row++) {
        const struct weir_top_line *line = &page.items[screen->top + row];
        attrset(looks[line->style]);
        draw_text(row, screen->left, line->text);
        if (line->style == WEIR_TOP_HEADING)
            mvchgat(row, 0, -1, A_REVERSE, 0, NULL);
    }
    char keys[128], place[64] = "";
    if (count > rows)
        sprintf(place, "  lines %d-%d of %d", screen->top + 1, screen->top + rows, count);
    sprintf(keys, "q quit  arrows scroll  f files  p %s%s", screen->is_paused ? "resume" : "pause",
            place);
    attrset(A_DIM);
    draw_text(rows, 0, keys);
    refresh();
    weir_top_page_free(&page);
}

static void take_key(struct screen *screen, int key)
{
    if (key == 'q' || key == 'Q')
        screen->is_done = true;
    else if (key == KEY_RESIZE || key == '\f')
        clearok(curscr, true);
    else if (key == 'f')
        screen->has_many_files = !screen->has_many_files;
    else if (key == 'p')
        screen->is_paused = !screen->is_paused;
    else if (key == KEY_DOWN || key == KEY_UP)
        screen->top += key == KEY_DOWN ? 1 : -1;
    else if (key == KEY_NPAGE || key == ' ' || key == KEY_PPAGE)
        screen->top += key == KEY_PPAGE ? 1 - LINES : LINES - 1;
    else if (key == KEY_HOME || key == KEY_END)
        screen->top = key == KEY_HOME ? 0 : INT_MAX / 2;
    else if (key == KEY_RIGHT)
        screen->left += COLS / 2;
    else if (key == KEY_LEFT)
        screen->left = screen->left > COLS / 2 ? screen->left - COLS / 2 : 0;
}

static int64_t now_in_milliseconds(void)
{
    return (int64_t)(weir_clock_nanoseconds() / 1000000);
}

static void watch(struct weir_live *live, int milliseconds)
{
    struct screen screen = {0};
    for (int64_t due = 0; !screen.is_done;) {
        if (now_in_milliseconds() >= due) {
            if (!screen.is_paused)
                weir_live_refresh(live);
            due = now_in_milliseconds() + milliseconds;
        }
        draw(&screen, live);
        /* A resize interrupts this, and then comes as a key. */
        struct pollfd input = {STDIN_FILENO, POLLIN, 0};
        int64_t left = due - now_in_milliseconds();
        poll(&input, 1, left > 0 ? (int)left : 0);
        screen.is_done = input.revents & (POLLHUP | POLLERR | POLLNVAL);
        for (int key; (key = getch()) != ERR;)
            take_key(&screen, key);
    }
}

bool weir_top_watch(struct weir_live *live, int milliseconds, struct weir_error *error)
{
    setlocale(LC_CTYPE, "");
    /* A stale COLUMNS must not hide the real size. */
    unsetenv("COLUMNS");
    unsetenv("LINES");
    SCREEN *terminal = newterm(NULL, stdout, stdin);
    bool is_usable = terminal && tigetstr("cup");
    if (is_usable) {
        cbreak();
        noecho();
        curs_set(0);
        keypad(stdscr, true);
        nodelay(stdscr, true);
        watch(live, milliseconds);
    }
    if (terminal) {
        endwin();
        delscreen(terminal);
    }
    const char *name = getenv("TERM");
    return is_usable ||
           weir_fail(error, "TERM=%.100s cannot show a live view; try --once", name ? name : "");
}

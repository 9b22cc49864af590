/* Writes untrusted text so that it stays text. */
#include "base/terminal.h"

#include "weir/format.h"

void weir_put_within(const char *text, size_t room, FILE *out)
{
    char shown[WEIR_TEXT_ROOM];
    size_t length = weir_escape(text, WEIR_ESCAPE_LINE, shown, room);
    fprintf(out, "%s%s", shown, length >= room ? "..." : "");
}

void weir_put_line(const char *start, const char *text, size_t room, FILE *out)
{
    fputs(start, out);
    weir_put_within(text, room, out);
    fputc('\n', out);
}

int weir_text_width(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

/* Lists of notes, and the texts in them. */
#include "live/reading.h"

#include <stdarg.h>

char *weir_live_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return weir_sure(length < 0 ? NULL : text);
}

struct weir_live_note *weir_live_note(struct weir_live_notes *notes, const char *kind, char *text)
{
    struct weir_live_note *note = weir_append(notes);
    note->kind = kind;
    note->text = text;
    return note;
}

void weir_live_notes_clear(struct weir_live_notes *notes)
{
    weir_each (note, notes) {
        free(note->text);
        free(note->ranks.items);
    }
    free(notes->items);
    *notes = (struct weir_live_notes){0};
}

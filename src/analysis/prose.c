/* Keeps formatted text and notes. */
#include "analysis/prose.h"

#include "weir/format.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((format(printf, 2, 0))) static const char *keep(struct weir_prose *prose,
                                                              const char *format, va_list arguments)
{
    char *text, **slot = weir_vector_add(&prose->texts, 1);
    if (slot && vasprintf(&text, format, arguments) >= 0)
        return *slot = text;
    prose->lacks_memory = true;
    return "";
}

const char *weir_prose_text(struct weir_prose *prose, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep(prose, format, arguments);
    va_end(arguments);
    return text;
}

void weir_prose_note(struct weir_prose *prose, const char *kind, const char *format, ...)
{
    struct weir_note *note = weir_vector_add(&prose->notes, 1);
    if (!note) {
        prose->lacks_memory = true;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    *note = (struct weir_note){.kind = kind, .text = keep(prose, format, arguments)};
    va_end(arguments);
}

const char *weir_prose_count(struct weir_prose *prose, int64_t count, const char *one,
                             const char *many)
{
    return weir_prose_text(prose, "%s %s", weir_format_count(count).text, count == 1 ? one : many);
}

void weir_prose_free(struct weir_prose *prose)
{
    for (size_t i = 0; i < prose->texts.count; i++)
        free(prose->texts.items[i]);
    free(prose->texts.items);
    free(prose->notes.items);
    *prose = (struct weir_prose){0};
}

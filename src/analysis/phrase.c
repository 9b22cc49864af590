/* Builds text in a vector. */
#include "analysis/phrase.h"

#include "weir/format.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void weir_phrase_add(struct weir_phrase *phrase, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *place = length < 0 ? NULL : weir_vector_add(&phrase->text, (size_t)length + 1);
    phrase->lacks_memory |= !place;
    if (!place)
        return;
    va_start(arguments, format);
    vsnprintf(place, (size_t)length + 1, format, arguments);
    va_end(arguments);
    phrase->text.count--;
}

void weir_phrase_quote(struct weir_phrase *phrase, const char *text)
{
    size_t size = weir_escape(text, WEIR_ESCAPE_INVALID, NULL, 0) + 1;
    char *valid = malloc(size);
    phrase->lacks_memory |= !valid;
    if (!valid)
        return;
    weir_escape(text, WEIR_ESCAPE_INVALID, valid, size);
    weir_phrase_add(phrase, "\"");
    for (const unsigned char *next = (unsigned char *)valid; *next; next++)
        weir_phrase_add(phrase, *next < ' ' || *next == '"' || *next == '\\' ? "\\u%04x" : "%c",
                        *next);
    weir_phrase_add(phrase, "\"");
    free(valid);
}

const char *weir_phrase_keep(struct weir_phrase *phrase, struct weir_prose *prose)
{
    prose->lacks_memory |= phrase->lacks_memory;
    const char *text = phrase->text.count ? weir_prose_text(prose, "%s", phrase->text.items) : "";
    free(phrase->text.items);
    *phrase = (struct weir_phrase){0};
    return text;
}

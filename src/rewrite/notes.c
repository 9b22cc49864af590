/* Text that lasts as long as a rewrite, and the notes for its user. */
#include "base/hash.h"
#include "rewrite/rewrite.h"

#include <stdarg.h>
#include <stdio.h>

const char *weir_rewrite_text(struct weir_rewrite *rewrite, const char *format, ...)
{
    char **text = weir_vector_add(&rewrite->texts, 1);
    va_list arguments;
    va_start(arguments, format);
    bool is_made = text && vasprintf(text, format, arguments) >= 0;
    va_end(arguments);
    if (is_made)
        return *text;
    rewrite->texts.count -= text != NULL;
    rewrite->lacks_memory = true;
    return "";
}

void weir_rewrite_note(struct weir_rewrite *rewrite, const char *text)
{
    size_t number = weir_index_add(&rewrite->noted, weir_hash_text(0, text, strlen(text)));
    if (number == rewrite->notes.count && weir_vector_add(&rewrite->notes, 1))
        rewrite->notes.items[number] = text;
    rewrite->lacks_memory |= number >= rewrite->notes.count;
}

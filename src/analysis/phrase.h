/* Text that is built piece by piece. */
#pragma once

#include "analysis/prose.h"

/* Start from zeros. */
struct weir_phrase {
    WEIR_VECTOR(char) text;
    bool lacks_memory;
};

__attribute__((format(printf, 2, 3))) void weir_phrase_add(struct weir_phrase *phrase,
                                                           const char *format, ...);

/* Adds any text as a JSON string. */
void weir_phrase_quote(struct weir_phrase *phrase, const char *text);

/* Hands the text to the prose, and leaves the phrase empty. */
const char *weir_phrase_keep(struct weir_phrase *phrase, struct weir_prose *prose);

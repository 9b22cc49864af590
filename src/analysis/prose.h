/* Storage for notes and for the phrases that they are made of. */
#pragma once

#include "base/vector.h"
#include "weir/types.h"

/* Start from zeros. */
struct weir_prose {
    WEIR_VECTOR(struct weir_note) notes;
    WEIR_VECTOR(char *) texts;
    bool lacks_memory; /* for some text or note */
};

/* These keep text until the prose is freed. Without memory they give "" and set lacks_memory. */
__attribute__((format(printf, 2, 3))) const char *weir_prose_text(struct weir_prose *prose,
                                                                  const char *format, ...);
const char *weir_prose_count(struct weir_prose *prose, int64_t count, const char *one,
                             const char *many); /* 1 rank, 2,048 ranks */
__attribute__((format(printf, 3, 4))) void
weir_prose_note(struct weir_prose *prose, const char *kind, const char *format, ...);

/* Leaves it ready for use again. */
void weir_prose_free(struct weir_prose *prose);

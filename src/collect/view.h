/* A spool, read as untrusted: every block that this gives out lies wholly inside it. If the bytes
 * can change meanwhile, it begins inside, and WEIR_VIEW_MARGIN more must be safe to read. */
#pragma once

#include "base/vector.h"
#include "model/spool.h"

enum { WEIR_LONGEST_NAME = 1 << 15, WEIR_VIEW_MARGIN = 1 << 20 };

/* A chunk as it was when the view was opened. */
struct weir_view_chunk {
    const char *bytes;
    uintptr_t address;
    size_t size, used;
};

struct weir_view {
    WEIR_VECTOR(struct weir_view_chunk) chunks; /* in order of their former addresses */
    size_t chunk, offset;                       /* of the next block */
};

/* Returns false if the bytes hold no spool of this build's layout. */
bool weir_view_open(struct weir_view *view, const char *bytes, size_t size);
void weir_view_close(struct weir_view *view);

/* Each finished block in turn, then NULL. A block is at least as large as its kind's structure. */
const struct weir_block *weir_view_next(struct weir_view *view);

/* The first finished block of this kind, or NULL. */
const void *weir_view_first(const struct weir_view *view, enum weir_block_kind kind);

/* The block of this kind that a pointer of the process led to, or NULL. */
const void *weir_view_follow(const struct weir_view *view, const void *pointer,
                             enum weir_block_kind kind);

/* The length of the text that ends a block. */
size_t weir_view_text_length(const struct weir_block *block, const char *text);

/* Spells a name somewhere in `room`. NULL if it is damaged. */
const char *weir_view_spell(const struct weir_view *view, const struct weir_name *name,
                            char room[WEIR_LONGEST_NAME]);

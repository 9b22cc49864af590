/* The tree of names that counts are kept under, and how it folds when memory is short. */
#pragma once

#include "runtime/process.h"
#include "runtime/spool.h"

#pragma GCC visibility push(hidden)

struct weir_names {
    struct weir_name *root;
    struct weir_name *everything; /* the last resort: the root's folded name */
    struct weir_name *pipes, *devices;
};

extern struct weir_names weir_names;

bool weir_names_start(void);

/* A directory in another, or NULL if memory has run out. */
struct weir_name *weir_name_directory(struct weir_name *parent, const char *leaf, size_t length);

/* A file in a directory, or the folded name that stands for it. */
struct weir_name *weir_name_file(struct weir_name *directory, const char *leaf, size_t length);

/* The name that stands for all files of a directory, or failing that of one above it. */
struct weir_name *weir_name_folded(struct weir_name *directory);

/* A name that is no path, or NULL if memory has run out. */
struct weir_name *weir_name_label(const char *text, enum weir_need need);

/* The next name that can stand for this one, or NULL. */
struct weir_name *weir_name_coarser(struct weir_name *name);

/* Darshan's name for a standard stream that leads to `place`, which is not a file. */
struct weir_name *weir_name_standard(int fd, struct weir_name *place);

/* Writes the name's absolute path and returns its length, or 0 if it does not fit. */
size_t weir_name_spell(const struct weir_name *name, size_t room, char *path);

/* Notes that a call was counted under a coarser name than it should have had. */
void weir_names_note_folding(void);

static inline bool weir_name_is(const struct weir_name *name, unsigned flags)
{
    return name->entry.block.flags & flags;
}

#pragma GCC visibility pop

/* Turns return addresses into functions, files and lines, by reading the program's files. */
#pragma once

#include "base/index.h"
#include "base/vector.h"

/* Its texts are empty where unknown, and last until the next look-up. */
struct weir_place {
    const char *object, *function, *file;
    int line;
};

/* Start from zeros. */
struct weir_symbols {
    struct weir_index numbers;
    WEIR_VECTOR(struct weir_object) objects;
    char *demangled;
};

/* `object` reads "INODE PATH". A file that has since been replaced is not read. */
struct weir_place weir_symbols_find(struct weir_symbols *symbols, const char *object,
                                    uint64_t offset);

/* Writes "in solve at app.c:12", or as much of that as is known. */
void weir_place_spell(const struct weir_place *place, uint64_t offset, char *out, size_t size);

void weir_symbols_free(struct weir_symbols *symbols);

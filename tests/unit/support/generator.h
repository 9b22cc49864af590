/* What the two halves of the generator of random logs share. */
#pragma once

#include "transcript.h"

#include "log/writer.h"

enum { LONGEST_TEXT = 6000, MOST_MOUNTS = 80, TABLES = 2 * WEIR_MODULES };

struct generator {
    uint64_t random;
    struct weir_writer *writer;
    int64_t ranks, bin_count;
    bool is_tame;  /* its text needs neither escaping nor cutting */
    bool is_plain; /* it has no trailer */
    bool has_heading[WEIR_MODULES];
    struct {
        FILE *out;
        char *text;
        size_t size;
    } tables[TABLES]; /* each module's records, then its detail */
};

int64_t any_number(uint64_t *random);
char *text_of_length(const struct generator *generator, uint64_t *random, size_t length);
char *any_text(const struct generator *generator, uint64_t *random);

/* Adds a record or a row of detail, of any module, for one of so many ids. */
void generate_row(struct generator *generator, size_t id_count);

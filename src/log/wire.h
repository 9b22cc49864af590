/* Numbers and text as the bytes of a log. Both directions remember a failure, so that a run of
 * calls needs one check at its end. */
#pragma once

#include "weir/types.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they lie in memory");

/* Start from zeros, and free `items` when done. */
struct weir_bytes {
    uint8_t *items;
    size_t count, capacity;
    bool failed; /* memory ran out */
};

/* Appends zeros and gives the first, or NULL. */
uint8_t *weir_bytes_extend(struct weir_bytes *bytes, size_t size);
void weir_bytes_put(struct weir_bytes *bytes, const void *data, size_t size);
void weir_bytes_put_varint(struct weir_bytes *bytes, uint64_t number);
/* With its NUL. NULL is stored as empty text. */
void weir_bytes_put_text(struct weir_bytes *bytes, const char *text);
/* Appends the length of `part` and then its bytes, and empties it. */
void weir_bytes_put_part(struct weir_bytes *bytes, struct weir_bytes *part);
bool weir_bytes_write(const struct weir_bytes *bytes, int fd, struct weir_error *error);

/* Reads untrusted bytes. Past their end it gives zeros and empty text. */
struct weir_scan {
    const uint8_t *at;
    size_t left;
    bool failed;
};

uint64_t weir_scan_word(struct weir_scan *scan);
uint64_t weir_scan_varint(struct weir_scan *scan);
const char *weir_scan_text(struct weir_scan *scan);
struct weir_scan weir_scan_part(struct weir_scan *scan);

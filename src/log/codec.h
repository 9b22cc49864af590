/* The kinds of compression in Darshan's logs, behind one streaming interface. */
#pragma once

#include <bzlib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first three are Darshan's own numbers. */
enum weir_compression { WEIR_ZLIB, WEIR_BZIP2, WEIR_UNCOMPRESSED, WEIR_GZIP };

struct weir_codec {
    enum weir_compression kind;
    bool within_stream;
    uint8_t *next; /* stored bytes that it has yet to take */
    size_t left;
    struct libdeflate_decompressor *whole; /* for short zlib streams */
    union {
        struct inflate_state *inflater;
        bz_stream bzip2;
    };
};

const char *weir_compression_name(enum weir_compression kind);

/* Whether a stream of this kind could start with these bytes. */
enum { WEIR_STREAM_MARK = 3 };
bool weir_stream_starts(enum weir_compression kind, const uint8_t bytes[WEIR_STREAM_MARK]);

/* Start a codec from zeros and its kind. This takes some stored bytes, going on from one stream to
 * the next, and changes `size` from the room in `raw` to what it filled. Returns NULL or a cause.
 */
const char *weir_codec_step(struct weir_codec *codec, uint8_t *raw, size_t *size);
void weir_codec_end(struct weir_codec *codec);

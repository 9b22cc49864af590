/* Decompresses. libdeflate is quickest on the short streams that ranks write, but needs room for
 * all of one. ISA-L takes the rest. */
#include "log/codec.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#define NO_MEMORY "there is no memory to decompress it"

const char *weir_compression_name(enum weir_compression kind)
{
    static const char *const names[] = {"ZLIB", "BZIP2", "NONE", "GZIP"};
    return names[kind];
}

bool weir_stream_starts(enum weir_compression kind, const uint8_t bytes[WEIR_STREAM_MARK])
{
    if (kind == WEIR_ZLIB)
        return bytes[0] == 0x78 && (bytes[0] << 8 | bytes[1]) % 31 == 0;
    return kind != WEIR_UNCOMPRESSED &&
           memcmp(bytes, kind == WEIR_GZIP ? "\x1f\x8b\x08" : "BZh", WEIR_STREAM_MARK) == 0;
}

static const char *cause_of(int status)
{
    if (status == ISAL_DECOMP_OK)
        return NULL;
    return status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "not a sound zlib stream";
}

static void reset_inflater(struct weir_codec *codec)
{
    isal_inflate_init(codec->inflater);
    codec->inflater->crc_flag = codec->kind == WEIR_GZIP ? ISAL_GZIP : ISAL_ZLIB;
}

/* ISA-L reads ahead, so it may hold the first few bytes of the next stream, too few to be all of
 * it. They can be put back only if they are among the `taken` of this step. */
static const char *begin_next_stream(struct weir_codec *codec, size_t taken)
{
    struct inflate_state *state = codec->inflater;
    uint64_t ahead = htole64(state->read_in >> state->read_in_length % 8);
    uint32_t count = (uint32_t)state->read_in_length / 8;
    uint8_t *out = state->next_out;
    reset_inflater(codec);
    codec->within_stream = count > taken;
    if (!codec->within_stream) {
        codec->next -= count;
        codec->left += count;
        return NULL;
    }
    state->next_in = (uint8_t *)&ahead;
    state->avail_in = count;
    state->next_out = out;
    int status = isal_inflate(state);
    state->next_in = NULL;
    return cause_of(status);
}

/* Takes nothing of a stream that is too long or unsound. */
static bool take_whole_stream(struct weir_codec *codec, uint8_t *raw, size_t *size)
{
    size_t taken, filled;
    if (!codec->whole && !(codec->whole = libdeflate_alloc_decompressor()))
        return false;
    if (libdeflate_zlib_decompress_ex(codec->whole, codec->next, codec->left, raw, *size, &taken,
                                      &filled) != LIBDEFLATE_SUCCESS)
        return false;
    codec->next += taken;
    codec->left -= taken;
    *size = filled;
    return true;
}

static const char *step_zlib(struct weir_codec *codec, uint8_t *raw, size_t *size)
{
    if (codec->kind == WEIR_ZLIB && !codec->within_stream && take_whole_stream(codec, raw, size))
        return NULL;
    if (!codec->inflater) {
        if (!(codec->inflater = malloc(sizeof *codec->inflater)))
            return NO_MEMORY;
        reset_inflater(codec);
    }
    struct inflate_state *state = codec->inflater;
    state->next_in = codec->next;
    state->avail_in = (uint32_t)codec->left;
    state->next_out = raw;
    state->avail_out = (uint32_t)*size;
    const char *cause = cause_of(isal_inflate(state));
    size_t taken = codec->left - state->avail_in;
    codec->next = state->next_in;
    codec->left = state->avail_in;
    codec->within_stream = true;
    *size -= state->avail_out;
    return cause || state->block_state != ISAL_BLOCK_FINISH ? cause
                                                            : begin_next_stream(codec, taken);
}

static const char *step_bzip2(struct weir_codec *codec, uint8_t *raw, size_t *size)
{
    bz_stream *bzip2 = &codec->bzip2;
    if (!codec->within_stream) {
        BZ2_bzDecompressEnd(bzip2);
        if (BZ2_bzDecompressInit(bzip2, 0, 0) != BZ_OK)
            return NO_MEMORY;
    }
    bzip2->next_in = (char *)codec->next;
    bzip2->avail_in = (unsigned)codec->left;
    bzip2->next_out = (char *)raw;
    bzip2->avail_out = (unsigned)*size;
    int status = BZ2_bzDecompress(bzip2);
    codec->next = (uint8_t *)bzip2->next_in;
    codec->left = bzip2->avail_in;
    codec->within_stream = status != BZ_STREAM_END;
    *size -= bzip2->avail_out;
    if (status == BZ_OK || status == BZ_STREAM_END)
        return NULL;
    return status == BZ_MEM_ERROR ? NO_MEMORY : "not a sound bzip2 stream";
}

const char *weir_codec_step(struct weir_codec *codec, uint8_t *raw, size_t *size)
{
    if (codec->kind != WEIR_UNCOMPRESSED)
        return (codec->kind == WEIR_BZIP2 ? step_bzip2 : step_zlib)(codec, raw, size);
    *size = *size < codec->left ? *size : codec->left;
    memcpy(raw, codec->next, *size);
    codec->next += *size;
    codec->left -= *size;
    return NULL;
}

void weir_codec_end(struct weir_codec *codec)
{
    libdeflate_free_decompressor(codec->whole);
    if (codec->kind == WEIR_BZIP2)
        BZ2_bzDecompressEnd(&codec->bzip2);
    else
        free(codec->inflater);
}

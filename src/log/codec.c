/* Decompresses. This takes zlib, since libdeflate would need room for a whole stream, whose raw
 * size a log does not state. */
#include "log/codec.h"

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

static const char *step_zlib(struct weir_codec *codec, uint8_t *raw, size_t *size)
{
    enum { GZIP_WRAPPER = 16 };
    z_stream *zlib = &codec->zlib;
    int bits = MAX_WBITS + (codec->kind == WEIR_GZIP ? GZIP_WRAPPER : 0);
    if (!codec->within_stream &&
        (zlib->state ? inflateReset(zlib) : inflateInit2(zlib, bits)) != Z_OK)
        return NO_MEMORY;
    zlib->next_in = codec->next;
    zlib->avail_in = (uInt)codec->left;
    zlib->next_out = raw;
    zlib->avail_out = (uInt)*size;
    int status = inflate(zlib, Z_NO_FLUSH);
    codec->next = zlib->next_in;
    codec->left = zlib->avail_in;
    codec->within_stream = status != Z_STREAM_END;
    *size -= zlib->avail_out;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return status == Z_MEM_ERROR ? NO_MEMORY : zlib->msg ? zlib->msg : "not a zlib stream";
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
    if (codec->kind == WEIR_BZIP2)
        BZ2_bzDecompressEnd(&codec->bzip2);
    else
        inflateEnd(&codec->zlib);
}

/* Makes names of any bytes safe to print. */
#include "weir/format.h"

/* The length of the UTF-8 character at `bytes`, or 0 if there is no valid one. */
static size_t decode(const unsigned char *bytes, uint32_t *point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    *point &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *point = *point << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = *point >= 0xD800 && *point <= 0xDFFF;
    return *point < least[length] || *point > 0x10FFFF || surrogate ? 0 : length;
}

static bool is_wanted(uint32_t point, enum weir_escape_mode mode)
{
    if (mode == WEIR_ESCAPE_INVALID)
        return true;
    if (point == ' ')
        return mode != WEIR_ESCAPE_WORD;
    return point > ' ' && (point < 0x7F || point > 0x9F) && point != 0x2028 && point != 0x2029;
}

static size_t spell(unsigned char byte, char piece[4])
{
    static const char digits[] = "0123456789abcdef";
    piece[0] = '\\';
    piece[1] = (char)(byte == '\t' ? 't' : byte == '\n' ? 'n' : byte == '\r' ? 'r' : 'x');
    piece[2] = digits[byte >> 4];
    piece[3] = digits[byte & 15];
    return piece[1] == 'x' ? 4 : 2;
}

size_t weir_escape(const char *text, enum weir_escape_mode mode, char *out, size_t size)
{
    /* Most names are printable ASCII throughout. */
    size_t total = 0;
    for (; total + 1 < size && *text > ' ' && *text < 0x7F; total++)
        out[total] = *text++;
    size_t written = total;
    while (*text) {
        uint32_t point;
        char escape[4];
        const char *piece = text;
        size_t length = decode((const unsigned char *)text, &point);
        if (length && is_wanted(point, mode)) {
            text += length;
        } else {
            length = spell((unsigned char)*text++, escape);
            piece = escape;
        }
        total += length;
        for (size_t i = 0; total < size && i < length; i++)
            out[written++] = piece[i];
    }
    if (size)
        out[written] = '\0';
    return total;
}

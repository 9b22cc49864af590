/* Numbers and long hexadecimal words are what varies within a series. Each becomes a star. */
#include "analysis/pattern.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { SHORTEST_HASH = 8, LONGEST_EXTENSION = 6 };

static const char digits[] = "0123456789";

/* Where an extension such as .h5 or .nc4 starts, whose digit is part of a word; or else the end. */
static const char *find_extension(const char *name)
{
    const char *end = name + strlen(name), *dot = strrchr(name, '.');
    if (!dot || end - dot > LONGEST_EXTENSION || !isalpha((unsigned char)dot[1]) ||
        strchr(dot, '/'))
        return end;
    const char *digit = strpbrk(dot, digits);
    return digit && strpbrk(digit + 1, digits) ? end : dot;
}

/* The length of the varying part that starts here, if one does. */
static size_t varying_length(const char *at, bool starts_word)
{
    if (starts_word && isxdigit((unsigned char)*at)) {
        size_t length = strspn(at, "0123456789abcdefABCDEF");
        if (length >= SHORTEST_HASH && !isalnum((unsigned char)at[length]) &&
            strcspn(at, digits) < length)
            return length;
    }
    return isdigit((unsigned char)*at) ? strspn(at, digits) : 0;
}

/* Takes the next character of the pattern, and moves past what it stands for. */
static char take(const char *name, const char *extension, const char **at)
{
    const char *here = *at;
    size_t length = here < extension
                        ? varying_length(here, here == name || !isalnum((unsigned char)here[-1]))
                        : 0;
    *at += length ? length : 1;
    return *(length ? "*" : here);
}

size_t weir_pattern_write(const char *name, char *pattern)
{
    const char *extension = find_extension(name);
    size_t length = 0;
    for (const char *at = name; *at;)
        pattern[length++] = take(name, extension, &at);
    pattern[length] = 0;
    return length;
}

const char *weir_pattern_of(const char *name, struct weir_prose *prose)
{
    char *copy = (char *)weir_prose_text(prose, "%s", name);
    if (*copy)
        weir_pattern_write(name, copy);
    return copy;
}

uint64_t weir_pattern_id(const char *name)
{
    const char *extension = find_extension(name);
    uint64_t id = 0xcbf29ce484222325U; /* FNV-1a */
    for (const char *at = name; *at;)
        id = (id ^ (unsigned char)take(name, extension, &at)) * 0x100000001b3U;
    return id;
}

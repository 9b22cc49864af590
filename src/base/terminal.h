/* Text from a log reaches the terminal only through here. */
#pragma once

#include <stdio.h>

enum { WEIR_TEXT_ROOM = 4096 };

/* Text is escaped, and cut with "..." at `room` bytes, which is at most WEIR_TEXT_ROOM. */
void weir_put_within(const char *text, size_t room, FILE *out);
void weir_put_line(const char *start, const char *text, size_t room, FILE *out);

/* In characters, of text that has been escaped. */
int weir_text_width(const char *text);

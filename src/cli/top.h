/* The views of weir top. */
#pragma once

#include "live/live.h"

#include <stdio.h>

/* What a line is, for a terminal that can show it. */
enum weir_top_style { WEIR_TOP_PLAIN, WEIR_TOP_TITLE, WEIR_TOP_HEADING, WEIR_TOP_ALARM };

/* Its text is safe to print. It may be wider than the page. */
struct weir_top_line {
    char *text;
    enum weir_top_style style;
};

struct weir_top_page {
    struct weir_top_line *items;
    size_t count, capacity;
    int width;
};

/* Lays a snapshot out for this many columns, with at most this many files for each job. */
struct weir_top_page weir_top_page(const struct weir_live *live, int width, int files);
void weir_top_page_free(struct weir_top_page *page);

/* Shows snapshots in the terminal until the user quits. */
bool weir_top_watch(struct weir_live *live, int milliseconds, struct weir_error *error);

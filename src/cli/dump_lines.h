/* The lines of eight columns. Only the two in the middle change within a row, so the rest are
 * formatted once and copied. */
#pragma once

#include "cli/dump.h"

/* A counter that gets a line. Its label is its name and a tab. */
struct weir_line {
    int counter;
    enum weir_type type;
    bool is_id;
    size_t label, label_length; /* within the labels */
};

struct weir_lines {
    struct weir_dump *dump;
    const struct weir_module *module;
    const struct weir_style *style;
    const char *module_name;
    struct weir_text head; /* module, rank and id */
    struct weir_text tail; /* name, mount and file system */
    struct weir_text stem; /* the head, and the start of a list's names */
    struct weir_text labels;
    struct weir_line *plan;
    int line_count;
};

/* How darshan-parser shows a module. Only the section's name is needed. */
struct weir_style {
    const char *section;
    const char *heading; /* the section that is printed first, under this one's name */
    const char *unnamed; /* the name of a record that has none */
    const char *stop;    /* the first counter that gets no line; nor do those after it */
    const char *start;   /* the first that gets one */
    void (*put_tail)(struct weir_lines *lines, const struct weir_cursor *row);
    bool (*print)(struct weir_lines *lines, const struct weir_cursor *row);
};

/* Never NULL. */
const struct weir_style *weir_style_find(const char *section);
/* The number after the last counter that gets a line. */
int weir_style_stop(const struct weir_style *style, const struct weir_module *module);

void weir_lines_put_name(struct weir_lines *lines, const struct weir_cursor *row);
void weir_lines_put_tail(struct weir_lines *lines, const struct weir_cursor *row);

/* These print lines of the current row, and fail only if the output does. A line's counter is
 * named by `stem` and then `name`. */
bool weir_lines_counters(struct weir_lines *lines, const struct weir_cursor *row);
bool weir_lines_list(struct weir_lines *lines, const struct weir_cursor *row, int list,
                     const char *stem);
bool weir_lines_integer(struct weir_lines *lines, const char *stem, const char *name,
                        int64_t value);
bool weir_lines_text(struct weir_lines *lines, const char *stem, const char *name,
                     const char *value);

/* --base and --detail: a line for each counter of each row. */
#include "cli/dump_lines.h"

#include <stdlib.h>

static bool print_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct weir_lines *lines = context;
    const struct weir_style *style = lines->style;
    struct weir_text *head = &lines->head;
    head->count = lines->tail.count = 0;
    weir_text_put_string(head, lines->module_name);
    weir_text_put_string(head, "\t");
    weir_text_put_signed(head, weir_cursor_rank(row));
    weir_text_put_string(head, "\t");
    weir_text_put_unsigned(head, weir_cursor_id(row));
    weir_text_put_string(head, "\t");
    (style->put_tail ? style->put_tail : weir_lines_put_tail)(lines, row);
    weir_text_put_string(&lines->tail, "\n");
    if (head->failed || lines->tail.failed || lines->labels.failed)
        return weir_dump_no_memory(lines->dump, error);
    if (style->print)
        return style->print(lines, row);
    bool is_printed = weir_lines_counters(lines, row);
    for (int list = 0; is_printed && weir_list_name(lines->module, list); list++)
        is_printed = weir_lines_list(lines, row, list, weir_counter_prefix(lines->module));
    return is_printed;
}

static bool print_detail_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    return print_row(row, context, error) &&
           weir_lines_integer(context, "", "DETAIL_PROCESS", weir_cursor_process(row));
}

static void plan_lines(struct weir_lines *lines)
{
    const struct weir_module *module = lines->module;
    const struct weir_style *style = lines->style;
    int stop = weir_style_stop(style, module);
    for (int i = style->start ? weir_counter_find(module, style->start) : 0; i < stop; i++) {
        const char *name = weir_counter_name(module, i);
        if (!weir_dump_is_measured(lines->dump, name))
            continue;
        lines->plan[lines->line_count++] = (struct weir_line){
            i, weir_counter_type(module, i), weir_counter_unit(module, i) == WEIR_UNIT_ID,
            lines->labels.count, strlen(name) + 1};
        weir_text_put_string(&lines->labels, name);
        weir_text_put_string(&lines->labels, "\t");
    }
}

static bool print_rows(struct weir_dump *dump, const struct weir_section *section,
                       const char *module_name, enum weir_rows rows, struct weir_error *error)
{
    struct weir_lines lines = {.dump = dump,
                               .module = weir_section_module(section),
                               .style = weir_style_find(weir_section_name(section)),
                               .module_name = module_name};
    lines.plan = calloc((size_t)weir_counter_count(lines.module), sizeof *lines.plan);
    if (!lines.plan)
        return weir_dump_no_memory(dump, error);
    plan_lines(&lines);
    bool is_printed = weir_section_visit(
        section, rows, rows == WEIR_DETAIL ? print_detail_row : print_row, &lines, error);
    free(lines.plan);
    free(lines.head.items);
    free(lines.tail.items);
    free(lines.stem.items);
    free(lines.labels.items);
    return is_printed;
}

bool weir_dump_base(struct weir_dump *dump, const struct weir_section *section,
                    struct weir_error *error)
{
    const char *name = weir_section_name(section), *heading_name = weir_style_find(name)->heading;
    const struct weir_section *heading =
        heading_name ? weir_log_find_section(dump->log, heading_name) : NULL;
    weir_text_put_string(&dump->out, "\n#<module>\t<rank>\t<record id>\t<counter>\t<value>"
                                     "\t<file name>\t<mount pt>\t<fs type>\n");
    return (!heading || print_rows(dump, heading, name, WEIR_RECORDS, error)) &&
           print_rows(dump, section, name, WEIR_RECORDS, error);
}

bool weir_dump_detail(struct weir_dump *dump, const struct weir_section *section,
                      struct weir_error *error)
{
    weir_text_put_string(&dump->out, "\n# Shares by process, already counted in the lines above\n");
    return print_rows(dump, section, weir_section_name(section), WEIR_DETAIL, error);
}

/* The rows of an SQL statement as aligned text. The first rows are held to find the widths, and the
 * rest are printed as they come. */
#include "base/terminal.h"
#include "base/vector.h"
#include "cli/dump_text.h"
#include "cli/result.h"

#include <stdlib.h>

/* A longer cell is printed whole, but does not widen its column. */
enum { GAP = 2, MOST_HELD = 1 << 20, WIDEST = 120 };

struct field {
    int column, width;
    const struct weir_look *look;
    bool is_text;
};

struct sheet {
    sqlite3_stmt *statement;
    WEIR_VECTOR(struct field) fields;
    struct weir_text cells; /* each is escaped, and ends with a NUL */
    bool is_measured;
};

static void hold(struct sheet *sheet, struct field *field, const char *text)
{
    size_t start = sheet->cells.count;
    weir_text_put_escaped(&sheet->cells, text);
    weir_text_put(&sheet->cells, "", 1);
    int width = sheet->cells.failed ? 0 : weir_text_width(sheet->cells.items + start);
    if (!sheet->is_measured && width > field->width && width <= WIDEST)
        field->width = width;
}

static void hold_value(struct sheet *sheet, struct field *field)
{
    int type = sqlite3_column_type(sheet->statement, field->column);
    if (type == SQLITE_NULL) {
        hold(sheet, field, "-");
    } else if (field->look && field->look->word) {
        double value = sqlite3_column_double(sheet->statement, field->column);
        hold(sheet, field, field->look->word(value).text);
    } else {
        char *text = weir_result_value(sheet->statement, field->column);
        field->is_text |= !sheet->is_measured && (type == SQLITE_TEXT || type == SQLITE_BLOB);
        sheet->cells.failed |= !text;
        hold(sheet, field, text ? text : "");
        sqlite3_free(text);
    }
}

static void hold_headings(struct sheet *sheet, const struct weir_look *looks)
{
    for (int i = 0; i < sqlite3_column_count(sheet->statement); i++) {
        const char *name = sqlite3_column_name(sheet->statement, i);
        const struct weir_look *look = looks;
        while (look && look->column && sqlite3_stricmp(look->column, name) != 0)
            look++;
        if (look && !look->column)
            continue;
        struct field *field = weir_vector_add(&sheet->fields, 1);
        if (!field || !name) {
            sheet->cells.failed = true;
            return;
        }
        *field = (struct field){i, .look = look};
        hold(sheet, field, look ? look->heading : name);
    }
}

static void print_held(struct sheet *sheet)
{
    size_t count = sheet->fields.count;
    for (size_t at = 0, i = 0; count && !sheet->cells.failed && at < sheet->cells.count; i++) {
        const char *text = sheet->cells.items + at;
        const struct field *field = &sheet->fields.items[i % count];
        bool is_last = i % count == count - 1;
        int padding = field->width - weir_text_width(text);
        padding = padding > 0 ? padding : 0;
        printf("%*s%s%*s%s", field->is_text ? 0 : padding, "", text,
               is_last ? 0 : GAP + (field->is_text ? padding : 0), "", is_last ? "\n" : "");
        at += strlen(text) + 1;
    }
    sheet->cells.count = 0;
    sheet->is_measured = true;
}

bool weir_result_as_text(const struct weir_result *result, struct weir_error *error)
{
    struct sheet sheet = {.statement = result->statement};
    hold_headings(&sheet, result->looks);
    size_t rows = 0;
    enum weir_step step = WEIR_STEP_END;
    while (!sheet.cells.failed && !ferror(stdout) &&
           (step = weir_sql_step(sheet.statement, error)) == WEIR_STEP_ROW) {
        if (rows++ >= result->limit)
            continue;
        for (size_t i = 0; i < sheet.fields.count; i++)
            hold_value(&sheet, &sheet.fields.items[i]);
        if (sheet.cells.count > MOST_HELD)
            print_held(&sheet);
    }
    if (step != WEIR_STEP_FAILED)
        print_held(&sheet);
    if (step == WEIR_STEP_END && rows > result->limit)
        printf("... and %s more; --all shows them.\n",
               weir_format_count((int64_t)(rows - result->limit)).text);
    free(sheet.cells.items);
    free(sheet.fields.items);
    return sheet.cells.failed ? weir_fail_memory(error) : step != WEIR_STEP_FAILED;
}

/* The rows of a random log, with any values that their module can store. */
#include "generator.h"

#include "log/encoder.h"

#include <stdlib.h>

struct row {
    struct weir_record record;
    char *name;
    FILE *out;
    union weir_value values[WEIR_MOST_COUNTERS];
    char texts[WEIR_LAYOUT_TEXT_ROOM];
};

static void any_uuid(uint64_t *random, char *text)
{
    static const char form[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    memcpy(text, form, sizeof form);
    for (; *text; text++)
        *text = (char)(*text == '-' ? '-' : "0123456789abcdef"[random_below(random, 16)]);
}

static void fill_fields(struct generator *generator, struct row *row)
{
    uint64_t *random = &generator->random;
    char *text = row->texts;
    weir_layout_clear(row->record.module, row->values);
    for (const struct weir_record_field *field = weir_layout_written(row->record.module)->fields;
         field->size; field++) {
        if (field->counter < 0)
            continue;
        union weir_value *value = &row->values[field->counter];
        if (field->form == WEIR_FORM_WORD || field->form == WEIR_FORM_HALF) {
            value->integer =
                any_number(random) & (field->form == WEIR_FORM_HALF ? UINT32_MAX : -1L);
            continue;
        }
        char *any = text_of_length(generator, random, random_below(random, field->size));
        value->text = memcpy(text, any, strlen(any) + 1);
        free(any);
        if (field->form == WEIR_FORM_UUID)
            any_uuid(random, text);
        text += strlen(text) + 1;
    }
}

static void add_listed(struct generator *generator, struct row *row, int64_t length)
{
    int64_t items[WEIR_MOST_LISTS][WEIR_HEAT_BINS];
    struct weir_numbers lists[WEIR_MOST_LISTS];
    transcribe_row(row->out, &row->record, WEIR_UNKNOWN, row->name);
    for (int list = 0; weir_list_name(row->record.module, list); list++) {
        lists[list] = (struct weir_numbers){items[list], (size_t)length};
        for (int i = 0; i < length; i++)
            items[list][i] = any_number(&generator->random);
        transcribe_bins(row->out, items[list], (size_t)length);
    }
    weir_writer_add_listed(generator->writer, &row->record, lists);
}

static void add_components(struct generator *generator, struct row *row)
{
    int64_t count = (int64_t)random_below(&generator->random, 4);
    int64_t first = (int64_t)random_below(&generator->random, 5);
    for (int64_t i = count > 0; i <= count; i++) {
        weir_layout_clear(row->record.module, row->values);
        if (count) {
            fill_fields(generator, row);
            /* A size of -1 marks a component that is not in use. */
            row->values[LUSTRE_STRIPE_SIZE].integer &= INT64_MAX;
            row->values[LUSTRE_STRIPE_COUNT].integer = first + i - 1;
        }
        row->values[LUSTRE_NUM_COMPONENTS].integer = count;
        row->values[LUSTRE_NUM_STRIPES].integer = count * first + count * (count - 1) / 2;
        row->values[LUSTRE_COMPONENT].integer = i;
        add_listed(generator, row, count ? first + i - 1 : 0);
    }
}

static void add_trace(struct generator *generator, struct row *row)
{
    uint64_t *random = &generator->random;
    size_t most = random_below(random, 32) ? 4 : 600;
    int64_t writes = (int64_t)random_below(random, most),
            reads = (int64_t)random_below(random, most);
    row->values[DXT_POSIX_WRITE_COUNT].integer = writes;
    row->values[DXT_POSIX_READ_COUNT].integer = reads;
    add_listed(generator, row, 0);
    for (int64_t i = 0; i < writes + reads; i++) {
        struct weir_trace_event event = {.direction = i < writes ? WEIR_WRITE : WEIR_READ};
        event.offset = any_number(random);
        event.length = any_number(random);
        event.start = (union weir_value){any_number(random)}.real;
        event.end = (union weir_value){any_number(random)}.real;
        transcribe_event(row->out, &event);
        weir_writer_add_events(generator->writer, &event, 1);
    }
}

static void add_to_darshan(struct generator *generator, struct row *row)
{
    fill_fields(generator, row);
    switch (row->record.module->shape) {
    case WEIR_SHAPE_HEAT:
        row->values[HEATMAP_F_BIN_WIDTH_SECONDS].real = 0.4;
        add_listed(generator, row, generator->bin_count);
        break;
    case WEIR_SHAPE_SERVERS:
        row->values[MDHIM_SERVERS].integer = (int64_t)random_below(&generator->random, 6);
        add_listed(generator, row, row->values[MDHIM_SERVERS].integer);
        break;
    case WEIR_SHAPE_STRIPES:
        add_components(generator, row);
        break;
    case WEIR_SHAPE_TRACE:
        add_trace(generator, row);
        break;
    default:
        add_listed(generator, row, 0);
    }
}

static void add_to_trailer(struct generator *generator, struct row *row, bool is_detail)
{
    char *texts[WEIR_MOST_COUNTERS] = {0};
    for (int i = 0; i < row->record.module->counter_count; i++)
        if (row->record.module->counters[i].type == WEIR_TYPE_TEXT)
            row->values[i].text = texts[i] = any_text(generator, &generator->random);
        else
            row->values[i].integer = any_number(&generator->random);
    if (is_detail) {
        int64_t process = any_number(&generator->random);
        transcribe_row(row->out, &row->record, process, row->name);
        weir_writer_add_detail(generator->writer, process, &row->record);
    } else {
        add_listed(generator, row, 0);
    }
    for (size_t i = 0; i < COUNT(texts); i++)
        free(texts[i]);
}

/* A module's first record is its heading, if it has one, and its only heading. */
static size_t any_table(struct generator *generator)
{
    size_t table;
    do
        table = random_below(&generator->random, TABLES);
    while (generator->is_plain && (table % 2 || weir_modules[table / 2].slot < 0));
    size_t module = table / 2;
    module -= module && weir_modules[module - 1].shape == WEIR_SHAPE_HEADING;
    if (table % 2 || weir_modules[module].shape != WEIR_SHAPE_HEADING)
        return table;
    table = 2 * (module + generator->has_heading[module]);
    generator->has_heading[module] = true;
    return table;
}

void generate_row(struct generator *generator, size_t id_count)
{
    uint64_t *random = &generator->random;
    size_t table = any_table(generator);
    /* An id and its name follow from one small number, so they recur together. */
    uint64_t identity = random_below(random, id_count);
    struct row row = {.out = generator->tables[table].out};
    row.record =
        (struct weir_record){&weir_modules[table / 2], random_word(&identity), 0, row.values};
    row.name = any_text(generator, &identity);
    row.record.rank = (int64_t)random_below(random, (size_t)generator->ranks + 1) - 1;
    if (random_below(random, 2))
        weir_writer_add_name(generator->writer, row.record.id, row.name);
    if (table % 2 || row.record.module->slot < 0)
        add_to_trailer(generator, &row, table % 2);
    else
        add_to_darshan(generator, &row);
    weir_writer_add_name(generator->writer, row.record.id, row.name);
    free(row.name);
}

/* Decodes the fields of a stored record. */
#include "log/layout.h"

#include <stdio.h>

const struct weir_record_layout *weir_layout_find(const struct weir_module *module,
                                                  uint32_t version)
{
    for (const struct weir_record_layout *layout = module->layouts; layout->fields; layout++)
        if (version >= layout->first_version && version <= layout->last_version)
            return layout;
    return NULL;
}

void weir_layout_clear(const struct weir_module *module, union weir_value *values)
{
    for (int i = 0; i < module->counter_count; i++) {
        const struct weir_counter *counter = &module->counters[i];
        if (counter->type == WEIR_TYPE_TEXT)
            values[i].text = "";
        else if (counter->type == WEIR_TYPE_REAL)
            values[i].real = WEIR_UNKNOWN;
        else
            values[i].integer = counter->unit == WEIR_UNIT_ID ? 0 : WEIR_UNKNOWN;
    }
}

static char *put_uuid(const uint8_t *bytes, char *text)
{
    for (int i = 0; i < 16; i++)
        text += sprintf(text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return text;
}

bool weir_layout_decode(const struct weir_record_layout *layout, const uint8_t *stored,
                        bool is_swapped, union weir_value *values, char *texts)
{
    bool has_sign = false;
    for (const struct weir_record_field *field = layout->fields; field->size;
         stored += field++->size) {
        int64_t word = weir_word_at(stored, is_swapped);
        has_sign |= field->is_sign && word > 0;
        if (field->counter < 0)
            continue;
        union weir_value *value = &values[field->counter];
        if (field->form == WEIR_FORM_WORD) {
            value->integer = word;
        } else if (field->form == WEIR_FORM_ADDED) {
            __builtin_add_overflow(value->integer, word, &value->integer);
        } else if (field->form == WEIR_FORM_HALF) {
            value->integer = weir_half_at(stored, is_swapped);
        } else {
            value->text = texts;
            texts = field->form == WEIR_FORM_UUID
                        ? put_uuid(stored, texts)
                        : mempcpy(texts, stored, strnlen((const char *)stored, field->size));
            *texts++ = '\0';
        }
    }
    return has_sign;
}

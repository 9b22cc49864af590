/* Encodes the fields of a stored record. */
#include "log/encoder.h"

static void put_uuid(const char *text, uint8_t *stored)
{
    static const char digits[] = "0123456789abcdef";
    for (int count = 0; *text && count < 32; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit)
            continue;
        stored[count / 2] |= (uint8_t)((digit - digits) << (count % 2 ? 0 : 4));
        count++;
    }
}

void weir_layout_encode(const struct weir_record_layout *layout, const union weir_value *values,
                        uint8_t *stored)
{
    if (layout->is_plain) {
        memcpy(stored, values, layout->size);
        return;
    }
    memset(stored, 0, layout->size);
    for (const struct weir_record_field *field = layout->fields; field->size;
         stored += field++->size) {
        if (field->counter < 0)
            continue;
        const union weir_value *value = &values[field->counter];
        if (field->form == WEIR_FORM_WORD)
            memcpy(stored, value, sizeof value->integer);
        else if (field->form == WEIR_FORM_HALF)
            memcpy(stored, &(uint32_t){(uint32_t)value->integer}, sizeof(uint32_t));
        else if (field->form == WEIR_FORM_UUID && value->text)
            put_uuid(value->text, stored);
        else if (field->form == WEIR_FORM_TEXT && value->text)
            memcpy(stored, value->text, strnlen(value->text, field->size - 1U));
    }
}

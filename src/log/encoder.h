/* Turns values into a stored record: the reverse of layout.h. */
#pragma once

#include "log/layout.h"

/* The layout of the record version that Weir writes for one of Darshan's modules. */
static inline const struct weir_record_layout *weir_layout_written(const struct weir_module *module)
{
    return weir_layout_find(module, (uint32_t)module->version);
}

/* Fills `layout->size` bytes. Text is cut to leave room for the NUL that Darshan's tools expect. */
void weir_layout_encode(const struct weir_record_layout *layout, const union weir_value *values,
                        uint8_t *stored);

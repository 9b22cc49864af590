/* Reads a LUSTRE record as a row for each component. The record holds all its components and then
 * all their targets. */
#include "log/cursor.h"

enum { MOST_COMPONENTS = 1 << 12 };

static size_t component_words(const struct weir_cursor *cursor)
{
    return cursor->section->layout->size / sizeof(int64_t);
}

static void decode(struct weir_cursor *cursor, int64_t component)
{
    const int64_t *stored = cursor->words.items + (size_t)component * component_words(cursor);
    weir_layout_decode(cursor->section->layout, (const uint8_t *)stored,
                       cursor->section->log->is_swapped, weir_cursor_row(cursor), cursor->texts);
}

/* Version 1 has one component, and no counts before it. */
static bool read_stored(struct weir_cursor *cursor, int64_t *targets, struct weir_error *error)
{
    bool is_swapped = cursor->section->log->is_swapped, is_old = cursor->section->version == 1;
    int64_t counts[2] = {0};
    if (!is_old && !weir_region_read(cursor->region, sizeof counts, counts, error))
        return false;
    int64_t stored = is_old ? 1 : weir_word_at(&counts[0], is_swapped);
    if (stored > MOST_COMPONENTS)
        return weir_region_damaged(cursor->region, "a file has too many components", error);
    cursor->file.stored = stored > 0 ? stored : 0;
    if (!weir_darshan_words(cursor, cursor->file.stored * (int64_t)component_words(cursor), error))
        return false;
    if (is_old)
        decode(cursor, 0);
    *targets = is_old       ? weir_cursor_row(cursor)[LUSTRE_STRIPE_COUNT].integer
               : stored > 0 ? weir_word_at(&counts[1], is_swapped)
                            : 0;
    size_t first = cursor->words.count;
    if (!weir_darshan_words(cursor, *targets, error))
        return false;
    for (size_t i = first; i < cursor->words.count; i++)
        cursor->words.items[i] = weir_word_at(&cursor->words.items[i], is_swapped);
    return true;
}

bool weir_lustre_record(struct weir_cursor *cursor, struct weir_error *error)
{
    union weir_value *row = weir_cursor_row(cursor);
    int64_t targets = 0, stripes = 0, used = 0;
    if (!read_stored(cursor, &targets, error))
        return false;
    for (; used < cursor->file.stored; used++) {
        decode(cursor, used);
        int64_t count = row[LUSTRE_STRIPE_COUNT].integer;
        if (row[LUSTRE_STRIPE_SIZE].integer == WEIR_UNKNOWN && cursor->section->version > 1)
            break;
        if (count > targets - stripes)
            return weir_region_damaged(cursor->region, "a file has more stripes than targets",
                                       error);
        stripes += count > 0 ? count : 0;
    }
    weir_layout_clear(cursor->section->module, row);
    row[LUSTRE_NUM_COMPONENTS].integer = cursor->file.used = used;
    row[LUSTRE_NUM_STRIPES].integer = stripes;
    row[LUSTRE_COMPONENT].integer = 0;
    cursor->lists[0] = (struct weir_list){(size_t)cursor->file.stored * component_words(cursor), 0};
    weir_lustre_next(cursor);
    return true;
}

bool weir_lustre_next(struct weir_cursor *cursor)
{
    union weir_value *row = weir_cursor_row(cursor);
    if (!cursor->file.used || row[LUSTRE_COMPONENT].integer == cursor->file.used)
        return false;
    row[LUSTRE_EXT_START].integer = 0;
    decode(cursor, row[LUSTRE_COMPONENT].integer++);
    struct weir_list *list = &cursor->lists[0];
    int64_t count = row[LUSTRE_STRIPE_COUNT].integer;
    *list = (struct weir_list){list->first + list->count, count > 0 ? (size_t)count : 0};
    return true;
}

/* Turns a thread's cell into the values of a record, as the schema directs. */
#include "collect/harvest.h"

enum { FOLDED_AS_SYSTEM = 1, FOLDED_FOR_MEMORY = 2 };

static uint64_t id_of(const char *text)
{
    return text ? weir_record_id(text, strlen(text)) : 0;
}

const char *weir_harvest_text(struct weir_harvest *harvest, const char *text)
{
    size_t number = weir_number_in(&harvest->text_numbers, id_of(text));
    if (number == harvest->texts.count)
        *weir_append(&harvest->texts) = weir_sure(strdup(text));
    return harvest->texts.items[number];
}

static union weir_value convert(struct weir_harvest *harvest, const struct weir_view *view,
                                const struct weir_counter *counter, int64_t slot)
{
    if (counter->type == WEIR_TYPE_TEXT || (counter->unit == WEIR_UNIT_ID && slot)) {
        char room[WEIR_LONGEST_NAME];
        const char *text =
            weir_view_spell(view, weir_view_follow(view, (void *)slot, WEIR_BLOCK_NAME), room);
        if (counter->type == WEIR_TYPE_TEXT)
            return (union weir_value){.text = text ? weir_harvest_text(harvest, text) : ""};
        return (union weir_value){.integer = (int64_t)id_of(text)};
    }
    if (slot <= 0 && counter->unit != WEIR_UNIT_CODE)
        return (union weir_value){0};
    if (counter->unit == WEIR_UNIT_SECONDS)
        return (union weir_value){.real = weir_harvest_seconds(harvest, (uint64_t)slot)};
    if (counter->unit == WEIR_UNIT_TIMESTAMP)
        return (union weir_value){.real = weir_harvest_timestamp(harvest, (uint64_t)slot)};
    return (union weir_value){.integer = slot};
}

/* Darshan reports no stride and no size of 0. */
static void offer_tally(const struct weir_view *view, const struct weir_tally *tally,
                        struct weir_record *record, int first)
{
    const struct weir_tally_block *many = weir_view_follow(view, tally->many, WEIR_BLOCK_TALLY);
    const struct weir_occurrence *seen = many ? many->seen : tally->few;
    size_t count = many ? many->used : WEIR_TALLY_INLINE;
    if (many && count > (many->block.size - sizeof *many) / sizeof *seen)
        return;
    bool is_of_slabs = record->module->counters[first].partner - first > WEIR_COMMON_SLOTS;
    for (size_t i = 0; i < count; i++) {
        const struct weir_slab_block *block =
            is_of_slabs ? weir_view_follow(view, (void *)seen[i].value, WEIR_BLOCK_SLAB) : NULL;
        if (block && block->slab.size > 0)
            weir_record_offer_slab(record, first, &block->slab, seen[i].count);
        else if (!is_of_slabs && seen[i].value > 0)
            weir_record_offer(record, first, seen[i].value, seen[i].count);
    }
}

static void fill(struct weir_harvest *harvest, const struct weir_view *view,
                 const struct weir_cell *cell, struct weir_record *record)
{
    const struct weir_module *module = record->module;
    int slots = 0;
    for (int i = 0; i < module->counter_count; i++) {
        const struct weir_counter *counter = &module->counters[i];
        if (counter->cell_slot < 0)
            continue;
        record->values[i] = convert(harvest, view, counter, cell->slots[counter->cell_slot]);
        slots++;
    }
    const struct weir_tally *tally = (const struct weir_tally *)(cell->slots + slots);
    for (int i = 0; i < module->counter_count; i++) {
        if (module->counters[i].rule == WEIR_RULE_COMMON) {
            offer_tally(view, tally++, record, i);
            i = module->counters[i].partner;
        }
    }
}

/* What a record holds that no call counted. */
static void complete(struct weir_record *record, const struct weir_image *image, unsigned flags)
{
    union weir_value *values = record->values;
    if (record->module->id == WEIR_POSIX) {
        values[POSIX_MEM_ALIGNMENT].integer = image->memory_alignment;
        if (values[POSIX_FILE_ALIGNMENT].integer == 0)
            values[POSIX_FILE_ALIGNMENT].integer = WEIR_UNKNOWN;
    } else if (record->module->id == WEIR_STDIO && flags & WEIR_NAME_STANDARD) {
        values[STDIO_OPENS].integer = 1;
    }
}

static void add_bytes(struct weir_totals *totals, const struct weir_cell *cell, unsigned flags,
                      uint64_t unmapped[WEIR_DIRECTIONS])
{
    static const int stream_slots[] = {CELL_STDIO_BYTES_READ, CELL_STDIO_BYTES_WRITTEN};
    uint64_t *bytes = flags & WEIR_NAME_PIPES     ? totals->pipe_bytes
                      : flags & WEIR_NAME_DEVICES ? totals->device_bytes
                                                  : totals->file_bytes;
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        if (cell->block.module == WEIR_POSIX)
            bytes[direction] += (uint64_t)cell->slots[CELL_POSIX_BYTES_READ + direction];
        if (cell->block.module != WEIR_STDIO)
            continue;
        int64_t moved = cell->slots[stream_slots[direction]];
        int64_t mapped = cell->own_order.mapped[direction];
        bytes[direction] += (uint64_t)moved;
        if (bytes == totals->file_bytes && moved > mapped)
            unmapped[direction] += (uint64_t)moved - (uint64_t)mapped;
    }
}

/* A write dirties whole folios, and a mapping may dirty any number of them. Any other call
 * may dirty a few blocks of metadata. A library dirties nothing but by those calls. */
static uint64_t most_dirtied(const struct weir_record *record)
{
    enum { FOLIO = 2 << 20, METADATA = 64 << 10 };
    const union weir_value *values = record->values;
    uint64_t calls = 0, writes = 0;
    if (record->module->id == WEIR_POSIX)
        writes = (uint64_t)values[POSIX_WRITES].integer;
    else if (record->module->id == WEIR_STDIO)
        writes = (uint64_t)values[STDIO_WRITES].integer;
    else if (record->module->id == WEIR_META)
        writes = values[META_MAPPED_BYTES].integer ? FOLIO : 0;
    else
        return 0;
    for (int i = 0; i < record->module->counter_count; i++)
        if (record->module->counters[i].unit == WEIR_UNIT_COUNT)
            calls += (uint64_t)values[i].integer;
    return writes * FOLIO + calls * METADATA;
}

static uint8_t folding_of(unsigned flags)
{
    if (!(flags & WEIR_NAME_FOLDED))
        return 0;
    return flags & WEIR_NAME_SYSTEM ? FOLDED_AS_SYSTEM : FOLDED_FOR_MEMORY;
}

static bool is_inherited(const struct weir_record *record)
{
    const union weir_value *values = record->values;
    if (record->module->id == WEIR_STDIO)
        return values[STDIO_WRITES].integer && !values[STDIO_OPENS].integer;
    return record->module->id == WEIR_POSIX && values[POSIX_WRITES].integer &&
           values[POSIX_OPENS].integer - values[POSIX_DUPS].integer ==
               values[POSIX_FILENOS].integer;
}

static bool is_blank(const struct weir_record *record)
{
    for (int i = 0; i < record->module->counter_count; i++)
        if (record->values[i].integer)
            return false;
    return true;
}

/* Most counters are small or 0, so they are kept as varints. */
void weir_harvest_share(struct weir_harvest *harvest, const char *name, struct weir_share share,
                        const union weir_value *values)
{
    share.id = id_of(name);
    share.first_value = harvest->values.count;
    weir_harvest_name(harvest, share.id, name);
    *weir_append(&harvest->shares) = share;
    for (int i = 0; i < weir_modules[share.module].counter_count; i++)
        weir_bytes_put_varint(&harvest->values, (uint64_t)values[i].integer);
    if (harvest->values.failed)
        weir_sure(NULL);
}

void weir_share_values(const struct weir_harvest *harvest, const struct weir_share *share,
                       union weir_value values[WEIR_MOST_COUNTERS])
{
    struct weir_scan scan = {.at = harvest->values.items + share->first_value,
                             .left = harvest->values.count - share->first_value};
    for (int i = 0; i < weir_modules[share->module].counter_count; i++)
        values[i].integer = (int64_t)weir_scan_varint(&scan);
}

const char *weir_digest_spell(const struct weir_digest *digest, const struct weir_view *view,
                              const struct weir_name *name, char room[WEIR_NAME_ROOM])
{
    const char *path = weir_view_spell(view, name, room);
    unsigned flags = path ? name->entry.block.flags : 0;
    /* A launcher's use of a system folder is kept apart from the program's. */
    if (digest->is_launcher && folding_of(flags) == FOLDED_AS_SYSTEM &&
        !(flags & WEIR_NAME_FOR_MPI))
        memcpy(room + WEIR_LONGEST_NAME - 1, WEIR_FOR_MPI_SUFFIX, sizeof WEIR_FOR_MPI_SUFFIX);
    return path;
}

void weir_harvest_cell(struct weir_harvest *harvest, const struct weir_view *view,
                       const struct weir_cell *cell, uint64_t unmapped[WEIR_DIRECTIONS])
{
    char room[WEIR_NAME_ROOM];
    struct weir_digest *digest = &harvest->digests.items[harvest->digests.count - 1];
    const struct weir_name *name = weir_view_follow(view, cell->name, WEIR_BLOCK_NAME);
    const char *path = weir_digest_spell(digest, view, name, room);
    if (!path)
        return;
    unsigned flags = name->entry.block.flags;
    add_bytes(&digest->totals, cell, flags, unmapped);
    if (flags & WEIR_NAME_NOT_A_FILE && !(flags & WEIR_NAME_STANDARD))
        return;

    union weir_value values[WEIR_MOST_LIVE_COUNTERS] = {0};
    struct weir_record record = {&weir_modules[cell->block.module], .values = values};
    fill(harvest, view, cell, &record);
    if (is_blank(&record))
        return;
    if (folding_of(flags) != FOLDED_AS_SYSTEM && !(flags & WEIR_NAME_STANDARD))
        digest->totals.dirtying += most_dirtied(&record);
    complete(&record, &digest->image, flags);
    struct weir_share share = {
        .digest = harvest->digests.count - 1,
        .module = cell->block.module,
        .folded = folding_of(flags),
        .for_mpi = cell->block.flags & WEIR_CELL_IN_MPI,
        .standard = flags & WEIR_NAME_STANDARD,
        .inherited = is_inherited(&record),
    };
    if (share.module == WEIR_REGION)
        weir_harvest_region(harvest, view, cell, &share, values);
    if (share.module == WEIR_SITE)
        weir_harvest_site(harvest, view, cell, share, values);
    else
        weir_harvest_share(harvest, path, share, values);
}

/* Decodes Lustre's layout attribute into LUSTRE records. The offsets are those of lov_user_md,
 * lov_comp_md_v1 and lov_comp_md_entry_v1 in Lustre's lustre_user.h. */
#include "collect/harvest.h"

enum { PLAIN = 0x0BD10BD0, WITH_POOL = 0x0BD30BD0, SPECIFIC = 0x0BD50BD0 };
enum { HEADER = 32, POOL = 16, OBJECT = 24, ENTRY = 48, INSTANTIATED = 0x10, MOST_TARGETS = 8000 };
enum { ON_METADATA_TARGET = 0x100, OVERSTRIPED = 0x200, MOST_COMPONENTS = 128 };

struct component {
    union weir_value values[LUSTRE_COUNTERS];
    char pool[POOL];
    size_t first; /* of the targets */
};

struct layout {
    WEIR_VECTOR(struct component) components;
    WEIR_VECTOR(int64_t) targets;
};

static uint64_t field(struct weir_scan bytes, size_t offset, size_t size)
{
    uint64_t value = 0;
    if (offset <= bytes.left && size <= bytes.left - offset)
        memcpy(&value, bytes.at + offset, size);
    return value;
}

/* NULL if the bytes are no plain layout, or one with no targets yet. */
static union weir_value *add_component(struct layout *layout, struct weir_scan bytes)
{
    uint64_t magic = field(bytes, 0, 4), pattern = field(bytes, 4, 4);
    size_t start = magic == PLAIN ? HEADER : HEADER + POOL;
    size_t count = pattern & ON_METADATA_TARGET ? 0 : field(bytes, 28, 2);
    if ((magic != PLAIN && magic != WITH_POOL && magic != SPECIFIC) ||
        bytes.left < start + count * OBJECT || layout->targets.count + count > MOST_TARGETS ||
        layout->components.count == MOST_COMPONENTS)
        return NULL;
    struct component *component = weir_append(&layout->components);
    component->first = layout->targets.count;
    memcpy(component->pool, bytes.at + HEADER, magic == PLAIN ? 0 : POOL - 1);
    for (size_t i = 0; i < count; i++)
        *weir_append(&layout->targets) = (int64_t)field(bytes, start + i * OBJECT + 20, 4);
    union weir_value *values = component->values;
    values[LUSTRE_STRIPE_SIZE].integer = (int64_t)field(bytes, 24, 4);
    values[LUSTRE_STRIPE_COUNT].integer = (int64_t)count;
    values[LUSTRE_STRIPE_PATTERN].integer = pattern & ON_METADATA_TARGET ? 2
                                            : pattern & OVERSTRIPED      ? 4
                                                                         : 0;
    values[LUSTRE_EXT_END].integer = WEIR_UNKNOWN;
    return values;
}

/* As in Darshan, a component that the file has not reached is left out. */
static void add_composite(struct layout *layout, struct weir_scan bytes)
{
    for (size_t i = 0, count = field(bytes, 14, 2); i < count; i++) {
        size_t entry = HEADER + i * ENTRY;
        uint64_t flags = field(bytes, entry + 4, 4);
        uint64_t offset = field(bytes, entry + 24, 4), size = field(bytes, entry + 28, 4);
        union weir_value *values =
            flags & INSTANTIATED && offset + size <= bytes.left
                ? add_component(layout, (struct weir_scan){bytes.at + offset, size, false})
                : NULL;
        if (!values)
            continue;
        values[LUSTRE_FLAGS].integer = (int64_t)flags;
        values[LUSTRE_EXT_START].integer = (int64_t)field(bytes, entry + 8, 8);
        values[LUSTRE_EXT_END].integer = (int64_t)field(bytes, entry + 16, 8);
        values[LUSTRE_MIRROR_ID].integer = (int64_t)(field(bytes, entry, 4) >> 16 & 0x7FFF);
    }
}

static void write_layout(struct weir_harvest *harvest, const struct weir_kept_layout *kept)
{
    struct layout layout = {0};
    struct weir_scan bytes = {kept->bytes, kept->length, false};
    if (field(bytes, 0, 4) == WEIR_LUSTRE_COMPOSITE)
        add_composite(&layout, bytes);
    else
        add_component(&layout, bytes);
    int32_t rank = harvest->members.items[harvest->digests.items[kept->digest].process].rank;
    weir_each (component, &layout.components) {
        union weir_value *values = component->values;
        size_t count = (size_t)values[LUSTRE_STRIPE_COUNT].integer;
        values[LUSTRE_NUM_COMPONENTS].integer = (int64_t)layout.components.count;
        values[LUSTRE_NUM_STRIPES].integer = (int64_t)layout.targets.count;
        values[LUSTRE_COMPONENT].integer = component - layout.components.items + 1;
        values[LUSTRE_POOL_NAME].text = component->pool;
        weir_writer_add_listed(
            harvest->writer,
            &(struct weir_record){&weir_modules[WEIR_LUSTRE], kept->id, rank, values},
            &(struct weir_numbers){count ? layout.targets.items + component->first : NULL, count});
    }
    free(layout.components.items);
    free(layout.targets.items);
}

/* Of a file's layouts, the longest is the latest. */
void weir_harvest_layout(struct weir_harvest *harvest, const struct weir_view *view,
                         const struct weir_striping_block *block)
{
    char room[WEIR_LONGEST_NAME];
    const char *path =
        weir_view_spell(view, weir_view_follow(view, block->name, WEIR_BLOCK_NAME), room);
    if (!path || !block->length || block->length > block->block.size - sizeof *block)
        return;
    uint64_t id = weir_record_id(path, strlen(path));
    size_t number = weir_number_in(&harvest->striped, id);
    struct weir_kept_layout *kept = number < harvest->layouts.count
                                        ? &harvest->layouts.items[number]
                                        : weir_append(&harvest->layouts);
    if (block->length <= kept->length)
        return;
    weir_harvest_name(harvest, id, path);
    uint8_t *bytes = weir_sure(realloc(kept->bytes, block->length));
    *kept = (struct weir_kept_layout){id, harvest->digests.count - 1, block->length,
                                      memcpy(bytes, block->bytes, block->length)};
}

void weir_harvest_lustre(struct weir_harvest *harvest)
{
    weir_each (kept, &harvest->layouts)
        write_layout(harvest, kept);
}

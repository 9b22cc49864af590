/* Writes the records of datatypes and views, within their share of memory. */
#include "layers/mpi/type_node.h"

#include "base/digits.h"
#include "runtime/cell.h"
#include "runtime/names.h"
#include "runtime/table.h"

/* Generous costs of a record with its labels, less their text. */
enum { TYPE_COST = 768, VIEW_COST = 384 };
enum { OTHER_KEY = 1 };

/* The totals lie in the table, so that a forked child starts afresh. */
bool weir_type_afford(enum weir_type_share share, size_t bytes)
{
    size_t most = weir_process.settings.memory.number / (share == WEIR_SHARE_SCRATCH ? 8 : 32);
    size_t *spent = weir_handle_get(WEIR_HANDLE_MPI_TYPE_STATE, 0, WEIR_SHARES * sizeof *spent);
    if (!spent || __atomic_load_n(&spent[share], __ATOMIC_RELAXED) + bytes > most)
        return false;
    __atomic_add_fetch(&spent[share], bytes, __ATOMIC_RELAXED);
    return true;
}

/* Makes a record's name if the share allows, and gives its cell. */
static struct weir_cell *new_cell(struct weir_thread *thread, enum weir_module_id module,
                                  uint64_t key, size_t cost)
{
    char text[sizeof "type:" + WEIR_DIGITS_LONGEST];
    weir_digits_write(key, stpcpy(text, module == WEIR_TYPE ? "type:" : "view:"));
    struct weir_name *name =
        weir_type_afford(WEIR_SHARE_RECORDS, cost) ? weir_name_label(text, WEIR_NEED_FILES) : NULL;
    return name ? weir_cell_of(thread, name, module) : NULL;
}

static struct weir_name *known(uint64_t key)
{
    struct weir_name **name = weir_handle_find(WEIR_HANDLE_MPI_TYPE_RECORD, key);
    return name ? __atomic_load_n(name, __ATOMIC_ACQUIRE) : NULL;
}

static struct weir_name *make_known(uint64_t key, struct weir_name *name)
{
    struct weir_name **place = weir_handle_get(WEIR_HANDLE_MPI_TYPE_RECORD, key, sizeof(void *));
    if (place)
        __atomic_store_n(place, name, __ATOMIC_RELEASE);
    return name;
}

static char *write_value(char *text, unsigned flags, int64_t value)
{
    static const char *const distributions[] = {"block", "cyclic", "none"};
    if (flags & WEIR_ARGUMENT_ORDER)
        return stpcpy(text, value == WEIR_ORDER_C ? "c" : "fortran");
    if (flags & WEIR_ARGUMENT_DISTRIBUTION)
        return stpcpy(text, distributions[value]);
    if (flags & WEIR_ARGUMENT_BLOCK && !value)
        return stpcpy(text, "default");
    return value < 0 ? weir_digits_write(-(uint64_t)value, stpcpy(text, "-"))
                     : weir_digits_write((uint64_t)value, text);
}

static int64_t kept(int64_t entries)
{
    return entries < WEIR_TYPE_KEPT_ENTRIES ? entries : WEIR_TYPE_KEPT_ENTRIES;
}

/* These write a string, and give the place after its NUL. */
static char *write_arguments(char *start, const struct weir_type_node *node, unsigned place)
{
    char *text = stpcpy(start, "");
    for (int i = 0; node->has_contents && node->combiner->arguments[i].name; i++) {
        const struct weir_argument *argument = &node->combiner->arguments[i];
        bool is_array = argument->flags & WEIR_ARGUMENT_ARRAY;
        if ((argument->flags & WEIR_ARGUMENT_PLACE) != place)
            continue;
        text = stpcpy(stpcpy(text, text == start ? "" : " "), argument->name);
        text = stpcpy(text, is_array ? "=[" : "=");
        for (int64_t j = 0; j < kept(weir_type_entries(node, i)); j++)
            text = write_value(stpcpy(text, j ? "," : ""), argument->flags,
                               weir_type_argument(node, i, j));
        text = stpcpy(text, is_array ? "]" : "");
    }
    return text + 1;
}

static char *write_children(char *text, const struct weir_type_node *node)
{
    *text = '\0';
    for (int64_t i = 0; node->has_contents && i < kept(node->child_count); i++)
        text = weir_digits_write(node->child_keys[i], stpcpy(text, i ? "," : ""));
    return text + 1;
}

static bool set_text(struct weir_cell *cell, int slot, const char *text)
{
    struct weir_name *label = *text ? weir_name_label(text, WEIR_NEED_FILES) : NULL;
    weir_cell_refer(cell, slot, label);
    return label || !*text;
}

struct weir_name *weir_type_record(struct weir_thread *thread, struct weir_type_decoder *decoder,
                                   const struct weir_type_node *node, const char *word)
{
    struct weir_name *name = known(node->key);
    if (name)
        return name;
    char *arguments = decoder->text, *place = write_arguments(arguments, node, 0);
    char *children = write_arguments(place, node, WEIR_ARGUMENT_PLACE);
    size_t length = (size_t)(write_children(children, node) - arguments);
    struct weir_cell *cell = new_cell(thread, WEIR_TYPE, node->key, TYPE_COST + length);
    if (!cell || !set_text(cell, CELL_TYPE_COMBINER, word) ||
        !set_text(cell, CELL_TYPE_ARGUMENTS, arguments) ||
        !set_text(cell, CELL_TYPE_PLACE, place) || !set_text(cell, CELL_TYPE_CHILDREN, children))
        return NULL;
    struct weir_pieces pieces = node->pieces;
    weir_pieces_close(&pieces);
    cell->slots[CELL_TYPE_KEY] = (int64_t)node->key;
    cell->slots[CELL_TYPE_FAMILY] = (int64_t)node->family;
    cell->slots[CELL_TYPE_OMITTED] = node->has_contents ? node->length - kept(node->length) : 0;
    cell->slots[CELL_TYPE_CUT] = !node->has_contents;
    cell->slots[CELL_TYPE_SIZE] = node->size;
    cell->slots[CELL_TYPE_LOWER_BOUND] = node->lower_bound;
    cell->slots[CELL_TYPE_EXTENT] = node->extent;
    cell->slots[CELL_TYPE_PIECES] = (int64_t)pieces.count;
    cell->slots[CELL_TYPE_SHORTEST] = (int64_t)pieces.shortest;
    cell->slots[CELL_TYPE_LONGEST] = (int64_t)pieces.longest;
    return make_known(node->key, cell->name);
}

struct weir_name *weir_type_other(struct weir_thread *thread)
{
    struct weir_name *name = weir_name_label("type:other", WEIR_NEED_TOTALS);
    struct weir_cell *cell = name ? weir_cell_of(thread, name, WEIR_TYPE) : NULL;
    if (!cell)
        return NULL;
    cell->slots[CELL_TYPE_KEY] = cell->slots[CELL_TYPE_FAMILY] = OTHER_KEY;
    return name;
}

/* Merging threads takes -1 for unknown, so each thread's cell has the bounds. */
void weir_type_count_use(struct weir_thread *thread, struct weir_payload payload)
{
    struct weir_cell *cell = weir_cell_of(thread, payload.type, WEIR_TYPE);
    if (weir_unlikely(!cell))
        return;
    if (weir_unlikely(!cell->slots[CELL_TYPE_KEY])) {
        (void)weir_type_afford(WEIR_SHARE_RECORDS, cell->block.size);
        memcpy(cell->slots, payload.type->cells->slots, CELL_TYPE_USES * sizeof *cell->slots);
    }
    cell->slots[CELL_TYPE_USES]++;
    cell->slots[CELL_TYPE_BYTES] += payload.bytes;
}

static int64_t key_of(struct weir_thread *thread, weir_handle handle)
{
    const struct weir_type_handle *type = weir_type_find(thread, weir_mpi_clean(handle));
    uint64_t key = 0;
    if (type && type->name)
        weir_digits_read(type->name->leaf + strlen("type:"), &key);
    return type && type->name && !key ? OTHER_KEY : (int64_t)key;
}

void weir_type_count_view(struct weir_thread *thread, struct weir_name *file, weir_handle etype,
                          weir_handle filetype)
{
    int64_t keys[] = {key_of(thread, etype), key_of(thread, filetype)};
    if (!keys[0] && !keys[1])
        return;
    uint64_t key = weir_hash_text(0, (const char *)keys, sizeof keys);
    for (const struct weir_name *part = file; part; part = part->parent)
        key = weir_hash_text(key, part->leaf, strlen(part->leaf));
    struct weir_name *name = known(key);
    struct weir_cell *cell =
        name ? weir_cell_of(thread, name, WEIR_VIEW) : new_cell(thread, WEIR_VIEW, key, VIEW_COST);
    if (cell) {
        make_known(key, cell->name);
        weir_cell_refer(cell, CELL_VIEW_FILE, file);
        cell->slots[CELL_VIEW_ETYPE] = keys[0];
        cell->slots[CELL_VIEW_FILETYPE] = keys[1];
    } else if ((name = weir_name_label("view:other", WEIR_NEED_TOTALS))) {
        cell = weir_cell_of(thread, name, WEIR_VIEW);
    }
    if (cell)
        cell->slots[CELL_VIEW_SETS]++;
}

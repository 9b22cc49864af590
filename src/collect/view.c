/* Walks a spool's chunks and blocks, and translates its pointers. */
#include "collect/view.h"

#include "calls.h"
#include "collect/sure.h"
#include "model/track.h"

static const size_t least_sizes[] = {
    [WEIR_BLOCK_IMAGE] = sizeof(struct weir_image),
    [WEIR_BLOCK_COMMAND] = sizeof(struct weir_command_block),
    [WEIR_BLOCK_THREAD] = sizeof(struct weir_thread),
    [WEIR_BLOCK_NAME] = sizeof(struct weir_name),
    [WEIR_BLOCK_CELL] = sizeof(struct weir_cell),
    [WEIR_BLOCK_TALLY] = sizeof(struct weir_tally_block),
    [WEIR_BLOCK_LAUNCH] = sizeof(struct weir_launch),
    [WEIR_BLOCK_DEATH] = sizeof(struct weir_death),
    [WEIR_BLOCK_TRACK] = sizeof(struct weir_track),
    [WEIR_BLOCK_STRIPING] = sizeof(struct weir_striping_block),
    [WEIR_BLOCK_SLAB] = sizeof(struct weir_slab_block),
};

static bool is_chunk(const struct weir_chunk *chunk, size_t left)
{
    return left >= sizeof *chunk && chunk->block.kind == WEIR_BLOCK_CHUNK &&
           memcmp(chunk->magic, WEIR_SPOOL_MAGIC, sizeof chunk->magic) == 0 &&
           chunk->layout == WEIR_LAYOUT_ID && chunk->size <= left && chunk->size >= sizeof *chunk &&
           chunk->size % WEIR_CACHE_LINE == 0 && chunk->used <= chunk->size;
}

static int by_address(const void *a, const void *b)
{
    const struct weir_chunk *const *first = a, *const *second = b;
    return WEIR_COMPARE((uintptr_t)(*first)->address, (uintptr_t)(*second)->address);
}

bool weir_view_open(struct weir_view *view, const char *bytes, size_t size)
{
    *view = (struct weir_view){0};
    for (size_t offset = 0; is_chunk((const void *)(bytes + offset), size - offset);) {
        const struct weir_chunk *chunk = (const void *)(bytes + offset);
        *weir_append(&view->chunks) = chunk;
        offset += chunk->size;
    }
    weir_sort(&view->chunks, by_address);
    return view->chunks.count > 0;
}

void weir_view_close(struct weir_view *view)
{
    free(view->chunks.items);
}

/* The block at an offset, if its size is a possible one. */
static const struct weir_block *block_at(const struct weir_chunk *chunk, size_t offset)
{
    if (offset % WEIR_BLOCK_ALIGNMENT || offset >= chunk->used)
        return NULL;
    const struct weir_block *block = (const void *)((const char *)chunk + offset);
    bool fits = block->size > 0 && block->size <= chunk->used - offset;
    return fits && block->size % WEIR_BLOCK_ALIGNMENT == 0 ? block : NULL;
}

static bool is_whole(const struct weir_block *block)
{
    static const size_t cell_sizes[WEIR_MODULES] = WEIR_CELL_SIZES;
    if (block->kind >= sizeof least_sizes / sizeof *least_sizes || !least_sizes[block->kind])
        return false;
    if (block->kind != WEIR_BLOCK_CELL)
        return block->size >= least_sizes[block->kind];
    return block->module < WEIR_MODULES && cell_sizes[block->module] &&
           block->size >= sizeof(struct weir_cell) + cell_sizes[block->module];
}

const struct weir_block *weir_view_next(struct weir_view *view)
{
    for (; view->chunk < view->chunks.count; view->chunk++, view->offset = 0) {
        const struct weir_chunk *chunk = view->chunks.items[view->chunk];
        while (view->offset < chunk->used) {
            /* Alignment leaves zeros between blocks. */
            const struct weir_block *block = block_at(chunk, view->offset);
            view->offset += block ? block->size : WEIR_BLOCK_ALIGNMENT;
            if (block && is_whole(block))
                return block;
        }
    }
    return NULL;
}

static int by_range(const void *key, const void *item)
{
    const struct weir_chunk *chunk = *(const struct weir_chunk *const *)item;
    uintptr_t address = *(const uintptr_t *)key, start = (uintptr_t)chunk->address;
    return address < start ? -1 : address - start >= chunk->size;
}

const void *weir_view_follow(const struct weir_view *view, const void *pointer,
                             enum weir_block_kind kind)
{
    uintptr_t address = (uintptr_t)pointer;
    const struct weir_chunk *const *chunk =
        bsearch(&address, view->chunks.items, view->chunks.count, sizeof(void *), by_range);
    const struct weir_block *block =
        chunk ? block_at(*chunk, address - (uintptr_t)(*chunk)->address) : NULL;
    return block && block->kind == kind && is_whole(block) ? block : NULL;
}

size_t weir_view_text_length(const struct weir_block *block, const char *text)
{
    return strnlen(text, (size_t)((const char *)block + block->size - text));
}

const char *weir_view_spell(const struct weir_view *view, const struct weir_name *name,
                            char room[WEIR_LONGEST_NAME])
{
    char *start = room + WEIR_LONGEST_NAME - 1;
    *start = '\0';
    for (; name; name = weir_view_follow(view, name->parent, WEIR_BLOCK_NAME)) {
        size_t length = weir_view_text_length(&name->entry.block, name->leaf);
        /* A path too deep to spell keeps its end, and so does a loop. */
        if (length + sizeof "..." >= (size_t)(start - room))
            return *start ? memcpy(start - 3, "...", 3) : NULL;
        start = memcpy(start - length, name->leaf, length);
        if (!name->parent)
            return *start ? start : "/";
        *--start = '/';
    }
    return NULL;
}

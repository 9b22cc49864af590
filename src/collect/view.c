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
    [WEIR_BLOCK_SEAT] = sizeof(struct weir_seat),
    [WEIR_BLOCK_WATCHES] = sizeof(struct weir_watches),
    [WEIR_BLOCK_HANDLE] = sizeof(struct weir_request_block), /* the only one that is read */
};

static bool is_chunk(const struct weir_chunk *chunk, size_t left)
{
    return chunk->block.kind == WEIR_BLOCK_CHUNK &&
           memcmp(chunk->magic, WEIR_SPOOL_MAGIC, sizeof chunk->magic) == 0 &&
           chunk->layout == WEIR_LAYOUT_ID && chunk->size <= left && chunk->size >= sizeof *chunk &&
           chunk->size % WEIR_CACHE_LINE == 0 && chunk->used <= chunk->size;
}

static int by_address(const void *a, const void *b)
{
    const struct weir_view_chunk *first = a, *second = b;
    return WEIR_COMPARE(first->address, second->address);
}

bool weir_view_open(struct weir_view *view, const char *bytes, size_t size)
{
    *view = (struct weir_view){0};
    struct weir_chunk chunk;
    for (size_t offset = 0; size - offset >= sizeof chunk; offset += chunk.size) {
        memcpy(&chunk, bytes + offset, sizeof chunk);
        /* The copy is what is checked and used, whatever becomes of the original. */
        __asm__("" : "+m"(chunk));
        if (!is_chunk(&chunk, size - offset))
            break;
        *weir_append(&view->chunks) = (struct weir_view_chunk){
            bytes + offset, (uintptr_t)chunk.address, chunk.size, chunk.used};
    }
    weir_sort(&view->chunks, by_address);
    return view->chunks.count > 0;
}

void weir_view_close(struct weir_view *view)
{
    free(view->chunks.items);
}

/* The size of the block at an offset, if it is a possible one; or else 0. */
static size_t size_at(const struct weir_view_chunk *chunk, size_t offset)
{
    if (offset % WEIR_BLOCK_ALIGNMENT || offset >= chunk->used)
        return 0;
    const struct weir_block *block = (const void *)(chunk->bytes + offset);
    size_t size = __atomic_load_n(&block->size, __ATOMIC_RELAXED);
    return size <= chunk->used - offset && size % WEIR_BLOCK_ALIGNMENT == 0 ? size : 0;
}

static bool is_whole(const struct weir_block *block)
{
    static const size_t cell_sizes[WEIR_MODULES] = WEIR_CELL_SIZES;
    uint8_t kind = __atomic_load_n(&block->kind, __ATOMIC_ACQUIRE);
    uint8_t module = __atomic_load_n(&block->module, __ATOMIC_RELAXED);
    if (kind >= sizeof least_sizes / sizeof *least_sizes || !least_sizes[kind])
        return false;
    if (kind != WEIR_BLOCK_CELL)
        return block->size >= least_sizes[kind];
    return module < WEIR_MODULES && cell_sizes[module] &&
           block->size >= sizeof(struct weir_cell) + cell_sizes[module];
}

const struct weir_block *weir_view_next(struct weir_view *view)
{
    for (; view->chunk < view->chunks.count; view->chunk++, view->offset = 0) {
        const struct weir_view_chunk *chunk = &view->chunks.items[view->chunk];
        while (view->offset < chunk->used) {
            const struct weir_block *block = (const void *)(chunk->bytes + view->offset);
            size_t size = size_at(chunk, view->offset);
            /* Alignment leaves zeros between blocks. */
            view->offset += size ? size : WEIR_BLOCK_ALIGNMENT;
            if (size && is_whole(block))
                return block;
        }
    }
    return NULL;
}

const void *weir_view_first(const struct weir_view *view, enum weir_block_kind kind)
{
    struct weir_view search = {.chunks = view->chunks};
    const struct weir_block *block;
    while ((block = weir_view_next(&search)) && block->kind != kind)
        continue;
    return block;
}

static int by_range(const void *key, const void *item)
{
    const struct weir_view_chunk *chunk = item;
    uintptr_t address = *(const uintptr_t *)key;
    return address < chunk->address ? -1 : address - chunk->address >= chunk->size;
}

const void *weir_view_follow(const struct weir_view *view, const void *pointer,
                             enum weir_block_kind kind)
{
    uintptr_t address = (uintptr_t)pointer;
    const struct weir_view_chunk *chunk =
        bsearch(&address, view->chunks.items, view->chunks.count, sizeof *chunk, by_range);
    if (!chunk || !size_at(chunk, address - chunk->address))
        return NULL;
    const struct weir_block *block = (const void *)(chunk->bytes + (address - chunk->address));
    return block->kind == kind && is_whole(block) ? block : NULL;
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

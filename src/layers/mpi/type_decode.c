/* Walks a datatype's tree, children first, within limits. The path to the current node lies in
 * scratch memory, so the stack does not grow with depth. */
#include "layers/mpi/type_node.h"

#include "runtime/table.h"

enum { MOST_LEVELS = 64, MOST_NODES = 1 << 16, MOST_ENTRIES = 1 << 23 };
enum { LEAST_SCRATCH = 4096, LONGEST_OBJECT_NAME = 128 };

struct walk {
    struct weir_thread *thread;
    struct weir_type_decoder *decoder;
    int64_t levels, nodes, entries; /* that are left */
};

/* A block that is outgrown stays valid for the nodes in it, since the spool frees nothing. */
static void *take_scratch(struct weir_type_decoder *decoder, size_t size)
{
    if (decoder->scratch_used + size > decoder->scratch_size) {
        size_t room = 2 * decoder->scratch_size ?: LEAST_SCRATCH;
        while (room < size + WEIR_BLOCK_ALIGNMENT)
            room *= 2;
        struct weir_block *block = weir_type_afford(WEIR_SHARE_SCRATCH, room)
                                       ? weir_spool_take(room, WEIR_NEED_FILES)
                                       : NULL;
        if (!block)
            return NULL;
        weir_spool_publish(block, WEIR_BLOCK_WORKSPACE);
        decoder->scratch = (char *)block;
        decoder->scratch_size = room;
        decoder->scratch_used = WEIR_BLOCK_ALIGNMENT;
    }
    decoder->scratch_used += size;
    return decoder->scratch + decoder->scratch_used - size;
}

static void release(struct walk *walk, const struct weir_type_node *node)
{
    if (!node->scratch)
        return;
    walk->levels++;
    walk->decoder->scratch_used = node->scratch == walk->decoder->scratch
                                      ? (size_t)((const char *)node - node->scratch)
                                      : WEIR_BLOCK_ALIGNMENT;
}

/* Gives a copy of the node that has its contents; or the node itself, if it stays a leaf. */
static struct weir_type_node *open_node(struct walk *walk, struct weir_type_node *leaf)
{
    const struct weir_envelope *lengths = &leaf->envelope;
    int64_t entries = lengths->integers + lengths->addresses + lengths->counts;
    (void)weir_mpi_ask(Type_get_extent_x, leaf->handle, &leaf->lower_bound, &leaf->extent);
    if (leaf->combiner->id == WEIR_MPI_CONSTANTS)
        return leaf;
    if (!leaf->combiner->is_derived)
        weir_type_lay_out_basic(leaf);
    leaf->has_contents = leaf->combiner->id == WEIR_MPI_COMBINER_NAMED;
    if (leaf->has_contents || !walk->levels || lengths->types > walk->nodes ||
        entries > walk->entries)
        return leaf;
    struct weir_type_node *node =
        take_scratch(walk->decoder, sizeof *node + weir_type_contents_size(lengths));
    if (!node)
        return leaf;
    walk->levels--;
    walk->nodes -= lengths->types;
    walk->entries -= entries;
    *node = *leaf;
    node->scratch = walk->decoder->scratch;
    weir_type_ask_contents(walk->decoder, node, node + 1);
    return node;
}

static void mix(uint64_t *hash, uint64_t word)
{
    *hash = weir_hash_word(weir_hash_fold(*hash + 0x9E3779B97F4A7C15, word));
}

static void mix_both(struct weir_type_node *node, uint64_t word)
{
    mix(&node->key, word);
    mix(&node->family, word);
}

/* Keys are positive as counters, and leave the least values for types without a record. */
static void finish_hashes(struct weir_type_node *node, const char *word)
{
    mix_both(node, weir_hash_text(node->has_contents, word, strlen(word)));
    for (int i = 0; node->has_contents && node->combiner->arguments[i].name; i++) {
        for (int64_t j = 0; j < weir_type_entries(node, i); j++) {
            uint64_t value = (uint64_t)weir_type_argument(node, i, j);
            mix(&node->key, value);
            if (!(node->combiner->arguments[i].flags & WEIR_ARGUMENT_PLACE))
                mix(&node->family, value);
        }
    }
    if (!node->has_contents || !node->child_count) {
        mix_both(node, (uint64_t)node->size);
        mix_both(node, (uint64_t)node->lower_bound);
        mix_both(node, (uint64_t)node->extent);
    }
    node->key = node->key >> 1 | 2;
    node->family = node->family >> 1 | 2;
}

/* A name that the program gave to a predefined type is its own text, and is left out. */
static struct weir_name *close_node(struct walk *walk, struct weir_type_node *node)
{
    char given[LONGEST_OBJECT_NAME + 1] = "";
    int length;
    if (node->combiner->id == WEIR_MPI_COMBINER_NAMED)
        (void)weir_mpi_ask(Type_get_name, node->handle, given, &length);
    const char *word = strncmp(given, "MPI_", 4) == 0 ? given : node->combiner->word;
    finish_hashes(node, word);
    if (node->pieces.bytes != (uint64_t)node->size)
        node->pieces = (struct weir_pieces){0};
    return node->is_kept ? weir_type_record(walk->thread, walk->decoder, node, word) : NULL;
}

static void adopt(struct weir_type_node *parent, struct weir_type_node *child)
{
    if (parent->has_contents)
        weir_type_lay_out(parent, child);
    mix(&parent->key, child->key);
    mix(&parent->family, child->family);
    if (parent->children_done < WEIR_TYPE_KEPT_ENTRIES)
        parent->child_keys[parent->children_done] = child->key;
    parent->children_done++;
    /* On these little-endian machines a narrow handle lies at the start of the word. */
    if (child->combiner->is_derived)
        (void)weir_mpi_ask(Type_free, &child->handle);
}

struct weir_name *weir_type_decode(struct weir_thread *thread, struct weir_type_decoder *decoder,
                                   struct weir_type_node *leaf)
{
    struct walk walk = {thread, decoder, MOST_LEVELS, MOST_NODES, MOST_ENTRIES};
    leaf->is_kept = true;
    for (struct weir_type_node *node = open_node(&walk, leaf);;) {
        if (node->children_done < node->child_count) {
            *leaf = (struct weir_type_node){
                .handle = weir_mpi_handle_at(node->children, (int)node->children_done),
                .is_kept = node->is_kept && node->children_done < WEIR_TYPE_KEPT_ENTRIES,
                .parent = node,
            };
            weir_type_ask_envelope(decoder, leaf);
            node = open_node(&walk, leaf);
            continue;
        }
        struct weir_name *name = close_node(&walk, node);
        release(&walk, node);
        if (!node->parent)
            return name ? name : weir_type_other(thread);
        adopt(node->parent, node);
        node = node->parent;
    }
}

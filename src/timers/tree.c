/* Keeps a thread's regions in a hash table. */
#include "timers/tree.h"

#include "base/hash.h"
#include "weir/weir.h"

#include <errno.h>
#include <stdlib.h>

static size_t bucket_of(const struct weir_node *parent, const char *name, size_t length)
{
    return weir_hash_text((uintptr_t)parent, name, length) % WEIR_TREE_BUCKETS;
}

bool weir_node_is_named(const struct weir_node *node, const char *name, size_t length)
{
    return node->name_length == length && memcmp(node->name, name, length) == 0;
}

struct weir_node *weir_tree_find(const struct weir_tree *tree, const struct weir_node *parent,
                                 const char *name, size_t length)
{
    struct weir_node *node = tree->buckets[bucket_of(parent, name, length)];
    while (node && !(node->parent == parent && weir_node_is_named(node, name, length)))
        node = node->next_in_bucket;
    return node;
}

struct weir_node *weir_tree_add(struct weir_tree *tree, struct weir_node *parent, const char *name,
                                size_t length)
{
    if (tree->count == WEIR_REGION_MOST)
        return NULL;
    int saved = errno;
    struct weir_node *node =
        calloc(1, sizeof *node + (parent ? strlen(parent->path) + 1 : 0) + length + 1);
    errno = saved;
    if (!node)
        return NULL;
    struct weir_node **bucket = &tree->buckets[bucket_of(parent, name, length)];
    char *leaf = parent ? stpcpy(stpcpy(node->path, parent->path), "/") : node->path;
    node->name = memcpy(leaf, name, length);
    node->name_length = length;
    node->parent = parent;
    node->depth = parent ? parent->depth + 1 : 1;
    node->next_in_bucket = *bucket;
    tree->count++;
    return *bucket = node;
}

void weir_tree_free(struct weir_tree *tree)
{
    for (size_t i = 0; i < WEIR_TREE_BUCKETS; i++) {
        for (struct weir_node *node = tree->buckets[i], *next; node; node = next) {
            next = node->next_in_bucket;
            free(node);
        }
    }
}

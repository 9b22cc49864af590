/* Builds the tree of names. */
#include "runtime/names.h"

#include "runtime/symbols.h"
#include "runtime/table.h"

enum { INHERITED = WEIR_NAME_SYSTEM | WEIR_NAME_OPAQUE };

struct weir_names weir_names;

/* `identity` holds the flags that set this name apart from a plain one of the same spelling. */
static struct weir_name *get(struct weir_name *parent, const char *leaf, size_t length,
                             unsigned identity, enum weir_need need)
{
    uint64_t hash = weir_hash_text(weir_hash_word((uintptr_t)parent + identity), leaf, length);
    struct weir_name *name = weir_table_find(hash, WEIR_BLOCK_NAME);
    if (weir_likely(name) || !(name = weir_spool_take(sizeof *name + length + 1, need)))
        return name;
    unsigned inherited = parent ? parent->entry.block.flags & INHERITED : 0;
    name->entry.block.flags = (uint16_t)(identity | inherited);
    name->parent = parent;
    memcpy(name->leaf, leaf, length);
    return weir_table_add(&name->entry, hash, WEIR_BLOCK_NAME);
}

static struct weir_name *get_special(struct weir_name *parent, const char *leaf, unsigned identity)
{
    return get(parent, leaf, strlen(leaf), identity, WEIR_NEED_TOTALS);
}

struct weir_name *weir_name_directory(struct weir_name *parent, const char *leaf, size_t length)
{
    if (weir_name_is(parent, WEIR_NAME_OPAQUE | WEIR_NAME_FOLDED))
        return parent;
    return get(parent, leaf, length, 0, WEIR_NEED_DIRECTORIES);
}

void weir_names_note_folding(void)
{
    __atomic_add_fetch(&weir_process.image->folded_calls, 1, __ATOMIC_RELAXED);
}

/* MPI and the libraries that it loads survey the machine as they start and end. */
static bool is_mpi_surveying(const struct weir_name *directory)
{
    if (weir_process.mpi_starting)
        return weir_name_is(directory, WEIR_NAME_SYSTEM);
    return weir_name_is(directory, WEIR_NAME_OPAQUE) &&
           (weir_process.mpi_ending ||
            (!weir_process.loaded && weir_symbol_next("PMPI_Init", NULL)));
}

struct weir_name *weir_name_folded(struct weir_name *directory)
{
    if (weir_name_is(directory, WEIR_NAME_FOLDED))
        return directory;
    bool for_mpi = is_mpi_surveying(directory);
    const char *leaf = for_mpi ? "*" WEIR_FOR_MPI_SUFFIX : "*";
    struct weir_name *name = NULL;
    for (; !name && directory; directory = directory->parent)
        name = get(directory, leaf, strlen(leaf),
                   WEIR_NAME_FOLDED | (for_mpi ? WEIR_NAME_FOR_MPI : 0), WEIR_NEED_DIRECTORIES);
    return name ? name : weir_names.everything;
}

struct weir_name *weir_name_label(const char *text, enum weir_need need)
{
    return get(NULL, text, strlen(text), need == WEIR_NEED_TOTALS ? 0 : WEIR_NAME_DETAIL, need);
}

struct weir_name *weir_name_file(struct weir_name *directory, const char *leaf, size_t length)
{
    if (weir_likely(!weir_name_is(directory, WEIR_NAME_SYSTEM | WEIR_NAME_FOLDED))) {
        struct weir_name *name = get(directory, leaf, length, 0, WEIR_NEED_FILES);
        if (weir_likely(name))
            return name;
    }
    if (!weir_name_is(directory, WEIR_NAME_SYSTEM))
        weir_names_note_folding();
    return weir_name_folded(directory);
}

struct weir_name *weir_name_coarser(struct weir_name *name)
{
    if (!name->parent || name == weir_names.everything)
        return NULL;
    return weir_name_folded(weir_name_is(name, WEIR_NAME_FOLDED) ? name->parent->parent
                                                                 : name->parent);
}

struct weir_name *weir_name_standard(int fd, struct weir_name *place)
{
    static const char *const spellings[] = {"<STDIN>", "<STDOUT>", "<STDERR>"};
    unsigned identity = WEIR_NAME_STANDARD | place->entry.block.flags;
    struct weir_name *name = get_special(NULL, spellings[fd], identity);
    return name ? name : place;
}

size_t weir_name_spell(const struct weir_name *name, size_t room, char *path)
{
    size_t length = 0;
    for (const struct weir_name *part = name; part->parent; part = part->parent)
        length += strlen(part->leaf) + 1;
    if (length >= room)
        return 0;
    char *start = path + length;
    *start = '\0';
    for (const struct weir_name *part = name; part->parent; part = part->parent) {
        size_t size = strlen(part->leaf);
        start = (char *)memcpy(start - size, part->leaf, size) - 1;
        *start = '/';
    }
    return length;
}

/* Gives the folders of a list these flags, which the names made beneath them will inherit. */
static void mark_folders(const char *list, unsigned flags)
{
    while (*list == '/') {
        struct weir_name *folder = weir_names.root;
        while (*list == '/') {
            size_t length = strcspn(++list, "/:");
            folder = folder && length ? weir_name_directory(folder, list, length) : folder;
            list += length;
        }
        if (folder && !weir_name_is(folder, WEIR_NAME_OPAQUE))
            folder->entry.block.flags = (uint16_t)flags;
        list += *list == ':';
    }
}

bool weir_names_start(void)
{
    weir_names.root = get_special(NULL, "", 0);
    weir_names.everything = get_special(weir_names.root, "*", WEIR_NAME_FOLDED);
    weir_names.pipes = get_special(NULL, "<PIPES>", WEIR_NAME_PIPES);
    weir_names.devices = get_special(NULL, "<DEVICES>", WEIR_NAME_DEVICES);
    mark_folders("/proc:/sys", WEIR_NAME_SYSTEM | WEIR_NAME_OPAQUE);
    mark_folders(weir_process.settings.fold.text, WEIR_NAME_SYSTEM);
    mark_folders(weir_process.settings.keep.text, 0);
    return weir_names.devices;
}

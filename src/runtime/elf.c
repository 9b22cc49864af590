/* Reads an object's dynamic symbol table through its hash table, as the loader does. */
#include "runtime/elf.h"

#include <stdbool.h>
#include <string.h>
#include <sys/auxv.h>

enum { VERSION_HIDDEN = 0x8000 };

struct tables {
    const Elf64_Sym *symbols;
    const char *strings;
    const uint32_t *gnu_hash, *sysv_hash;
    const Elf64_Half *versions;
    const Elf64_Verdef *definitions;
};

static struct tables tables_of(const struct link_map *object)
{
    struct tables tables = {0};
    for (const Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        /* The loader relocates some of these in place, where it may write. */
        Elf64_Addr value = entry->d_un.d_ptr;
        const void *address = (void *)(value < object->l_addr ? value + object->l_addr : value);
        if (entry->d_tag == DT_SYMTAB)
            tables.symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            tables.strings = address;
        else if (entry->d_tag == DT_GNU_HASH)
            tables.gnu_hash = address;
        else if (entry->d_tag == DT_HASH)
            tables.sysv_hash = address;
        else if (entry->d_tag == DT_VERSYM)
            tables.versions = address;
        else if (entry->d_tag == DT_VERDEF)
            tables.definitions = address;
    }
    return tables;
}

static const char *version_of(const struct tables *tables, uint32_t index)
{
    Elf64_Half version = tables->versions ? tables->versions[index] & ~VERSION_HIDDEN : 0;
    for (const Elf64_Verdef *definition = tables->definitions;
         definition && version > VER_NDX_GLOBAL;) {
        const Elf64_Verdaux *label = (const void *)((const char *)definition + definition->vd_aux);
        if (definition->vd_ndx == version)
            return tables->strings + label->vda_name;
        const void *next = (const char *)definition + definition->vd_next;
        definition = definition->vd_next ? next : NULL;
    }
    return NULL;
}

static bool has_version(const struct tables *tables, uint32_t index, const char *wanted)
{
    const char *version = wanted ? version_of(tables, index) : NULL;
    return version ? strcmp(version, wanted) == 0
                   : !(tables->versions && tables->versions[index] & VERSION_HIDDEN);
}

static bool matches(const struct tables *tables, uint32_t index, const char *name,
                    const char *version)
{
    const Elf64_Sym *symbol = &tables->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL &&
           strcmp(tables->strings + symbol->st_name, name) == 0 &&
           has_version(tables, index, version);
}

static uint32_t search_gnu(const struct tables *tables, const char *name, const char *version)
{
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    const uint32_t *head = tables->gnu_hash, bucket_count = head[0], first_hashed = head[1];
    const uint32_t *buckets = head + 4 + (size_t)head[2] * 2, *hashes = buckets + bucket_count;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t stored = hashes[index - first_hashed];
        if ((stored | 1) == (hash | 1) && matches(tables, index, name, version))
            return index;
        if (stored & 1)
            break;
    }
    return 0;
}

/* Objects with only the old kind of table are rare; its size is all that we take from it. */
static uint32_t search_all(const struct tables *tables, const char *name, const char *version)
{
    for (uint32_t index = 1; tables->sysv_hash && index < tables->sysv_hash[1]; index++)
        if (matches(tables, index, name, version))
            return index;
    return 0;
}

static uint32_t index_of(const struct tables *tables, const char *name, const char *version)
{
    if (!tables->symbols || !tables->strings)
        return 0;
    return (tables->gnu_hash ? search_gnu : search_all)(tables, name, version);
}

const char *weir_elf_version(const struct link_map *object, const char *name)
{
    struct tables tables = tables_of(object);
    uint32_t index = index_of(&tables, name, NULL);
    return index ? version_of(&tables, index) : NULL;
}

void *weir_elf_find(const struct link_map *object, const char *name, const char *version)
{
    struct tables tables = tables_of(object);
    uint32_t index = index_of(&tables, name, version);
    if (!index)
        return NULL;
    void *address = (void *)(object->l_addr + tables.symbols[index].st_value);
    if (ELF64_ST_TYPE(tables.symbols[index].st_info) != STT_GNU_IFUNC)
        return address;
    void *(*choose)(unsigned long) = address;
    return choose(getauxval(AT_HWCAP));
}

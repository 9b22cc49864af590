/* Reads symbols and debugging information with libdw. */
#include "collect/symbols.h"

#include "base/hash.h"
#include "collect/sure.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <libiberty/demangle.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct weir_object {
    Dwfl *session;
    Dwfl_Module *module; /* NULL if it cannot be read */
};

/* When the standard search fails it loads a network client of some thirty libraries, which takes
 * longer than writing the log. It has nothing to go by unless the object names a file. */
static int find_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                          const char *file, const char *link, GElf_Word sum, char **found)
{
    return (link ? dwfl_standard_find_debuginfo
                 : dwfl_build_id_find_debuginfo)(module, data, name, base, file, link, sum, found);
}

static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debuginfo};

static struct weir_object open_object(const char *path, uint64_t inode)
{
    struct weir_object object = {0};
    struct stat info;
    /* libdw would fetch debugging information from the network. */
    unsetenv("DEBUGINFOD_URLS");
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_ino == inode &&
        (object.session = dwfl_begin(&callbacks))) {
        object.module = dwfl_report_elf(object.session, "", path, -1, 0, true);
        dwfl_report_end(object.session, NULL, NULL);
    }
    return object;
}

static bool address_of(Dwfl_Module *module, uint64_t offset, Dwarf_Addr *address)
{
    Dwarf_Addr bias;
    Elf *elf = dwfl_module_getelf(module, &bias);
    GElf_Phdr segment;
    for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr + bias;
            return true;
        }
    return false;
}

/* Clang writes no index of address ranges, so the units are searched one by one. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            break;
    return unit;
}

/* The function is the innermost one, inlined or not, so that it is the one that has the line. */
static void find_source(Dwfl_Module *module, Dwarf_Addr address, struct weir_place *place)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_at(module, address, &bias), *scopes = NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (!line || dwarf_lineno(line, &place->line) != 0)
        return;
    place->file = dwarf_linesrc(line, NULL, NULL);
    int count = dwarf_getscopes(unit, address - bias, &scopes);
    for (int i = 0; i < count && dwarf_tag(&scopes[i]) != DW_TAG_subprogram; i++)
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine) {
            Dwarf_Attribute attribute;
            const char *name =
                dwarf_formstring(dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
            place->function = name ? name : dwarf_diename(&scopes[i]);
            break;
        }
    free(scopes);
}

struct weir_place weir_symbols_find(struct weir_symbols *symbols, const char *object,
                                    uint64_t offset)
{
    char *path;
    uint64_t inode = strtoull(object, &path, 10);
    struct weir_place place = {.object = path + (*path == ' ')};
    size_t number = weir_number_in(&symbols->numbers, weir_hash_text(0, object, strlen(object)));
    if (number == symbols->objects.count)
        *weir_append(&symbols->objects) = open_object(place.object, inode);
    Dwfl_Module *module = symbols->objects.items[number].module;
    Dwarf_Addr address;
    /* The call is the instruction before the return address. */
    if (module && address_of(module, offset - 1, &address)) {
        GElf_Sym symbol;
        GElf_Off within;
        place.function = dwfl_module_addrinfo(module, address, &within, &symbol, NULL, NULL, NULL);
        find_source(module, address, &place);
    }
    free(symbols->demangled);
    symbols->demangled = place.function ? cplus_demangle_v3(place.function, DMGL_NO_OPTS) : NULL;
    place.function = symbols->demangled ? symbols->demangled : place.function ? place.function : "";
    place.file = place.file ? place.file : "";
    return place;
}

void weir_place_spell(const struct weir_place *place, uint64_t offset, char *out, size_t size)
{
    char where[PATH_MAX] = "unknown";
    if (*place->file)
        snprintf(where, sizeof where, "%s:%d", basename(place->file), place->line);
    else if (*place->object)
        snprintf(where, sizeof where, "%s+%#lx", basename(place->object), offset);
    snprintf(out, size, "%s%s%sat %s", *place->function ? "in " : "", place->function,
             *place->function ? " " : "", where);
}

void weir_symbols_free(struct weir_symbols *symbols)
{
    weir_each (object, &symbols->objects)
        dwfl_end(object->session);
    free(symbols->objects.items);
    free(symbols->demangled);
    weir_index_free(&symbols->numbers);
}

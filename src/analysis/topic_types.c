/* The topic `types`: each derived datatype that was used, or the counts of a Darshan 2.x log. */
#include "analysis/topic_types.h"

#include "analysis/use.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { USES = WEIR_TYPES_ACCESSES + 1, BYTES, RANKS, NAME, VIEWS, FILES, TREE };
enum { SHOWN_FILES = 4 };
_Static_assert((int)NAME == WEIR_TYPES_NAME, "the columns of both kinds of log must agree");

static const struct weir_column columns[] = {
    [WEIR_TYPES_SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [WEIR_TYPES_ACCESSES] = {"accesses", "Accesses", WEIR_COLUMN_COUNT},
    [USES] = {"uses", "Uses", WEIR_COLUMN_COUNT},
    [BYTES] = {"bytes", "Bytes", WEIR_COLUMN_BYTES},
    [RANKS] = {"ranks", "Ranks", WEIR_COLUMN_COUNT},
    [NAME] = {"name", "Constructor", WEIR_COLUMN_TEXT},
    [VIEWS] = {"views", NULL, WEIR_COLUMN_COUNT},
    [FILES] = {"files", NULL, WEIR_COLUMN_JSON},
    [TREE] = {"tree", NULL, WEIR_COLUMN_JSON},
    {0},
};

static void add_notes(struct weir_table *table)
{
    const struct weir_types *types = table->state;
    bool is_long = false, is_cut = false, is_folded = types->unplaced_views;
    for (size_t i = 0; i < types->records.count; i++) {
        is_long |= types->records.items[i].omitted > 0;
        is_cut |= types->records.items[i].cut > 0;
        is_folded |= types->records.items[i].key == WEIR_TYPES_OTHER;
    }
    if (is_long)
        weir_prose_note(&table->prose, "long-types",
                        "The log has only the first entries of long arrays. Sizes and pieces are "
                        "those of the whole type.");
    if (is_cut)
        weir_prose_note(&table->prose, "cut-types",
                        "Some types were too deep or too large to decode in full, so their pieces "
                        "are unknown. Sizes, extents, uses and bytes are exact.");
    if (is_folded)
        weir_prose_note(&table->prose, "folded-types",
                        "Types and views filled their share of memory. Later types are counted "
                        "together as `other`, and later views are not listed. WEIR_MEMORY raises "
                        "the share.");
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    if (weir_scan_module(table->log, "V2"))
        return weir_types_load_v2(table, error);
    if (!weir_types_load(table, error))
        return false;
    table->row_count = ((struct weir_types *)table->state)->families.count;
    add_notes(table);
    return true;
}

static void put_files(struct weir_table *table, const struct weir_type_family *family, FILE *json)
{
    struct weir_prose *prose = &table->scratch;
    fputc('[', json);
    for (size_t i = 0; i < family->role_count; i++) {
        const struct weir_type_role *role = &family->roles[i];
        const char *name = weir_file_name(table->log, role->file, prose);
        const char *part = role->is_etype ? "etype" : "filetype";
        fprintf(json, "%s{\"role\":\"%s\",\"views\":%" PRId64 ",\"name\":", i ? "," : "", part,
                role->sets);
        weir_types_put_string(name, strlen(name), json);
        fputc('}', json);
        if (i < SHOWN_FILES)
            weir_table_add_line(
                table, weir_prose_text(prose, "%s in %s of %s", part,
                                       weir_prose_count(prose, role->sets, "view", "views"), name));
    }
    fputc(']', json);
    if (family->role_count > SHOWN_FILES)
        weir_table_add_line(table, weir_prose_text(prose, "... and %zu more; --json has them",
                                                   family->role_count - SHOWN_FILES));
}

static struct weir_cell json_cell(struct weir_table *table, const struct weir_type_family *family,
                                  __typeof__(put_files) *put)
{
    char *text = NULL;
    size_t length;
    FILE *json = open_memstream(&text, &length);
    if (json)
        put(table, family, json);
    bool is_put = json && fclose(json) == 0 && text;
    table->scratch.lacks_memory |= !is_put;
    struct weir_cell cell =
        weir_text_cell(is_put ? weir_prose_text(&table->scratch, "%s", text) : "");
    free(text);
    return cell;
}

static const char *constructor_name(struct weir_prose *prose, const char *word)
{
    char name[32] = "";
    for (size_t i = 0; word[i] && i < sizeof name - 1; i++)
        name[i] = (char)toupper((unsigned char)word[i]);
    return weir_prose_text(prose, "MPI_COMBINER_%s", name);
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct weir_types *types = table->state;
    if (types->constructors.count) {
        weir_types_fill_v2(table, index, cells);
        return;
    }
    const struct weir_type_family *family = &types->families.items[index];
    bool is_other = family->members[0]->key == WEIR_TYPES_OTHER;
    cells[USES] = weir_integer_cell(family->uses);
    cells[BYTES] = weir_integer_cell(family->bytes);
    cells[RANKS] = weir_integer_cell(family->ranks);
    cells[VIEWS] = weir_integer_cell(family->views);
    cells[NAME] = weir_text_cell(
        is_other ? "other" : constructor_name(&table->scratch, family->members[0]->combiner));
    if (!is_other)
        cells[TREE] = json_cell(table, family, weir_types_put_tree);
    cells[FILES] = json_cell(table, family, put_files);
}

static void release(void *state)
{
    struct weir_types *types = state;
    free(types->constructors.items);
    free(types->records.items);
    free(types->used.items);
    free(types->roles.items);
    free(types->families.items);
}

const struct weir_topic weir_topic_types = {
    .name = "types",
    .description = "Derived MPI datatypes as trees, with their uses and file views.",
    .absence = "The log has no record of MPI datatypes.",
    .columns = columns,
    .state_size = sizeof(struct weir_types),
    .load = load,
    .fill = fill,
    .release = release,
};

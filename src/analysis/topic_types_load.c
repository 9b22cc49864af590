/* Reads the records of types and views, and groups the used types into families. */
#include "analysis/topic_types.h"

#include "base/error.h"

#include <stdlib.h>

#define FIELD(counter, member) WEIR_FIELD(counter, weir_datatype, member)
static const struct weir_field type_fields[] = {
    FIELD("KEY", key),
    FIELD("FAMILY", family),
    FIELD("COMBINER", combiner),
    FIELD("ARGUMENTS", arguments),
    FIELD("PLACE", place),
    FIELD("CHILDREN", children),
    FIELD("OMITTED", omitted),
    FIELD("CUT", cut),
    FIELD("SIZE", size),
    FIELD("PIECES", pieces),
    FIELD("SHORTEST", shortest),
    FIELD("LONGEST", longest),
    FIELD("USES", uses),
    FIELD("BYTES", bytes),
    {0},
};

struct view {
    int64_t keys[2], sets;
};

struct reading {
    struct weir_table *table;
    struct weir_datatype type;
    struct view view;
    int lower_bound, extent, file; /* counters that may be negative, which a scan drops */
};

static int64_t signed_value(const struct weir_cursor *cursor, int counter)
{
    return counter < 0 ? 0 : weir_cursor_values(cursor)[counter].integer;
}

static int ascending(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_rank_and_key(const void *first, const void *second)
{
    const struct weir_datatype *a = first, *b = second;
    return ascending(a->rank, b->rank) ?: ascending(a->key, b->key);
}

static int by_family(const void *first, const void *second)
{
    const struct weir_datatype *const *a = first, *const *b = second;
    return ascending((*a)->family, (*b)->family) ?: by_rank_and_key(*a, *b);
}

static int by_role(const void *first, const void *second)
{
    const struct weir_type_role *a = first, *b = second;
    return ascending(a->family, b->family)
               ?: ascending((int64_t)a->file, (int64_t)b->file) ?: a->is_etype - b->is_etype;
}

static int by_cost(const void *first, const void *second)
{
    const struct weir_type_family *a = first, *b = second;
    return ascending(b->bytes, a->bytes)
               ?: ascending(b->uses, a->uses)
                      ?: ascending(b->views, a->views) ?: by_family(a->members, b->members);
}

#define SORT(vector, order)                                                                        \
    ((vector).count                                                                                \
         ? qsort((vector).items, (vector).count, sizeof(__typeof__(*(vector).items)), order)       \
         : (void)0)

struct weir_datatype *weir_types_find(const struct weir_types *types, int64_t rank, int64_t key)
{
    struct weir_datatype wanted = {.rank = rank, .key = key};
    return types->records.count ? bsearch(&wanted, types->records.items, types->records.count,
                                          sizeof wanted, by_rank_and_key)
                                : NULL;
}

static bool take_type(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_types *types = reading->table->state;
    struct weir_datatype *type = weir_vector_add(&types->records, 1);
    if (!type)
        return weir_fail_memory(error);
    *type = reading->type;
    type->rank = weir_cursor_rank(cursor);
    type->lower_bound = signed_value(cursor, reading->lower_bound);
    type->extent = signed_value(cursor, reading->extent);
    weir_scan_keep_texts(type_fields, type, &reading->table->prose);
    return true;
}

static bool take_view(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_types *types = reading->table->state;
    const struct view *view = &reading->view;
    if (view->keys[0] <= 0 && view->keys[1] <= 0)
        weir_add_count(&types->unplaced_views, view->sets);
    for (int i = 0; i < 2; i++) {
        struct weir_datatype *type =
            weir_types_find(types, weir_cursor_rank(cursor), view->keys[i]);
        if (!type || view->sets <= 0)
            continue;
        struct weir_type_role *role = weir_vector_add(&types->roles, 1);
        if (!role)
            return weir_fail_memory(error);
        *role = (struct weir_type_role){type->family, view->sets,
                                        (uint64_t)signed_value(cursor, reading->file), i};
        if (i == 0 || view->keys[0] != view->keys[1])
            weir_add_count(&type->views, view->sets);
    }
    return true;
}

/* Leaves one role for each family, file and part. */
static void merge_roles(struct weir_types *types)
{
    struct weir_type_role *roles = types->roles.items;
    size_t count = 0;
    SORT(types->roles, by_role);
    for (size_t i = 0; i < types->roles.count; i++)
        if (count && by_role(&roles[count - 1], &roles[i]) == 0)
            weir_add_count(&roles[count - 1].sets, roles[i].sets);
        else
            roles[count++] = roles[i];
    types->roles.count = count;
}

static bool group(struct weir_types *types)
{
    for (size_t i = 0; i < types->records.count; i++) {
        const struct weir_datatype *type = &types->records.items[i];
        if (type->uses <= 0 && type->views <= 0)
            continue;
        if (!weir_vector_add(&types->used, 1))
            return false;
        types->used.items[types->used.count - 1] = type;
    }
    SORT(types->used, by_family);
    struct weir_type_family *family = NULL;
    for (size_t i = 0, role = 0; i < types->used.count; i++) {
        const struct weir_datatype **member = &types->used.items[i], *type = *member;
        if (!family || member[-1]->family != type->family) {
            if (!(family = weir_vector_add(&types->families, 1)))
                return false;
            family->members = member;
        }
        for (; role < types->roles.count && types->roles.items[role].family == type->family; role++)
            if (!family->role_count++)
                family->roles = &types->roles.items[role];
        family->ranks += !family->count++ || member[-1]->rank != type->rank;
        weir_add_count(&family->uses, type->uses);
        weir_add_count(&family->bytes, type->bytes);
        weir_add_count(&family->views, type->views);
    }
    SORT(types->families, by_cost);
    return true;
}

bool weir_types_load(struct weir_table *table, struct weir_error *error)
{
    static const struct weir_field view_fields[] = {WEIR_FIELD("FILETYPE", view, keys[0]),
                                                    WEIR_FIELD("ETYPE", view, keys[1]),
                                                    WEIR_FIELD("SETS", view, sets),
                                                    {0}};
    struct weir_types *types = table->state;
    struct reading reading = {
        .table = table,
        .lower_bound = weir_scan_integer(table->log, "TYPE", "_LOWER_BOUND"),
        .extent = weir_scan_integer(table->log, "TYPE", "_EXTENT"),
        .file = weir_scan_integer(table->log, "VIEW", "_FILE"),
    };
    struct weir_scan of_types = {"TYPE",        "TYPE_",   WEIR_RECORDS, type_fields,
                                 &reading.type, take_type, &reading};
    struct weir_scan of_views = {"VIEW",        "VIEW_",   WEIR_RECORDS, view_fields,
                                 &reading.view, take_view, &reading};
    if (!weir_scan_run(table->log, &of_types, error))
        return false;
    SORT(types->records, by_rank_and_key);
    if (!weir_scan_run(table->log, &of_views, error))
        return false;
    merge_roles(types);
    return group(types) || weir_fail_memory(error);
}

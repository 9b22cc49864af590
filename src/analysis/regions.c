/* Reads regions and arranges them, without recursion, since a log may nest names at will. */
#include "analysis/regions.h"

#include "analysis/scan.h"
#include "base/amount.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/index.h"

#include <stdlib.h>

struct reading {
    struct weir_regions *regions;
    struct weir_region_share row;
};

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    weir_add_count(&reading->regions->misuses, reading->row.misuses);
    weir_add_count(&reading->regions->unfinished, reading->row.unfinished);
    if (reading->row.calls <= 0)
        return true;
    struct weir_region_share *share = weir_vector_add(&reading->regions->shares, 1);
    if (!share)
        return weir_fail_memory(error);
    *share = reading->row;
    share->id = weir_cursor_id(cursor);
    share->rank = weir_cursor_rank(cursor);
    return true;
}

static int by_id_and_rank(const void *first, const void *second)
{
    const struct weir_region_share *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->rank > b->rank) - (a->rank < b->rank);
}

static bool gather(const struct weir_log *log, struct weir_regions *regions)
{
    const struct weir_region_share *shares = regions->shares.items;
    struct weir_branch *branch = NULL;
    for (size_t i = 0; i < regions->shares.count; i++) {
        if (!branch || shares[i].id != shares[i - 1].id) {
            if (!(branch = weir_vector_add(&regions->branches, 1)))
                return false;
            const char *name = weir_log_find_name(log, shares[i].id);
            *branch = (struct weir_branch){name ? name : "unknown", i, .size = 1};
            for (name = branch->name; *name; name++)
                branch->slashes += *name == '/';
        }
        branch->ranks++;
        weir_add_seconds(&branch->seconds, *shares[i].seconds);
    }
    return true;
}

static int by_level_and_cost(const void *first, const void *second)
{
    const struct weir_branch *a = first, *b = second;
    int order = weir_descending((double)b->slashes, (double)a->slashes);
    order = order ? order : weir_descending(a->seconds, b->seconds);
    return order ? order : strcmp(a->name, b->name);
}

static int by_place(const void *first, const void *second)
{
    const struct weir_branch *a = first, *b = second;
    return (a->place > b->place) - (a->place < b->place);
}

/* Parents come before their children. A repeated name gets a spare key, to keep numbers in step. */
static bool find_parents(struct weir_branch *branches, size_t count)
{
    struct weir_index names = {0};
    bool is_done = true;
    for (size_t i = 0; i < count && is_done; i++) {
        const char *name = branches[i].name, *slash = strrchr(name, '/');
        branches[i].parent =
            slash ? weir_index_find(&names, weir_hash_text(0, name, (size_t)(slash - name)))
                  : WEIR_ABSENT;
        for (uint64_t seed = 0; is_done && names.count == i; seed = seed ? seed + 1 : i + 1)
            is_done =
                weir_index_add(&names, weir_hash_text(seed, name, strlen(name))) != WEIR_ABSENT;
    }
    weir_index_free(&names);
    return is_done;
}

static bool arrange(struct weir_branch *branches, size_t count)
{
    qsort(branches, count, sizeof *branches, by_level_and_cost);
    if (!find_parents(branches, count))
        return false;
    for (size_t i = count; i-- > 0;)
        if (branches[i].parent != WEIR_ABSENT)
            branches[branches[i].parent].size += branches[i].size;
    struct weir_branch root = {0};
    for (struct weir_branch *branch = branches; branch < branches + count; branch++) {
        struct weir_branch *parent =
            branch->parent == WEIR_ABSENT ? &root : &branches[branch->parent];
        branch->depth = parent == &root ? 0 : parent->depth + 1;
        branch->place = parent->next_place;
        branch->next_place = branch->place + 1;
        parent->next_place += branch->size;
    }
    qsort(branches, count, sizeof *branches, by_place);
    return true;
}

bool weir_regions_read(const struct weir_log *log, struct weir_regions *regions,
                       struct weir_error *error)
{
    static const struct weir_field fields[] = {
        WEIR_FIELD("CALLS", weir_region_share, calls),
        WEIR_FIELD("UNFINISHED", weir_region_share, unfinished),
        WEIR_FIELD("MISUSES", weir_region_share, misuses),
        WEIR_FIELD("F_ELAPSED", weir_region_share, seconds[0]),
        WEIR_FIELD("F_USER", weir_region_share, seconds[1]),
        WEIR_FIELD("F_SYSTEM", weir_region_share, seconds[2]),
        WEIR_FIELD("F_IO", weir_region_share, seconds[3]),
        WEIR_FIELD("F_MPI", weir_region_share, seconds[4]),
        {0}};
    struct reading reading = {.regions = regions};
    struct weir_scan scan = {"REGION",     "REGION_", WEIR_RECORDS, fields,
                             &reading.row, take_row,  &reading};
    if (!weir_scan_run(log, &scan, error))
        return false;
    if (!regions->shares.count)
        return true;
    qsort(regions->shares.items, regions->shares.count, sizeof *regions->shares.items,
          by_id_and_rank);
    return (gather(log, regions) && arrange(regions->branches.items, regions->branches.count)) ||
           weir_fail_memory(error);
}

void weir_regions_free(void *regions)
{
    free(((struct weir_regions *)regions)->shares.items);
    free(((struct weir_regions *)regions)->branches.items);
}

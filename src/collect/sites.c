/* Names each site by its place in the source, and adds its calls to those of its function. */
#include "collect/harvest.h"

#include "base/hash.h"
#include "model/api.h"

#include <math.h>

/* Every rank has the same sites, so each is looked up once. */
static const struct weir_place *place_of(struct weir_harvest *harvest, const char *object,
                                         int64_t offset)
{
    size_t number =
        weir_number_in(&harvest->addresses, weir_hash_word((uintptr_t)object) ^ (uint64_t)offset);
    if (number == harvest->places.count) {
        struct weir_place place = weir_symbols_find(&harvest->symbols, object, (uint64_t)offset);
        *weir_append(&harvest->places) = (struct weir_place){
            weir_harvest_text(harvest, place.object), weir_harvest_text(harvest, place.function),
            weir_harvest_text(harvest, place.file), place.line};
    }
    return &harvest->places.items[number];
}

/* Places that read alike, as a header's does in two libraries, are one record. */
static void add_site(struct weir_harvest *harvest, struct weir_share share,
                     const union weir_value *given)
{
    union weir_value values[SITE_COUNTERS];
    memcpy(values, given, sizeof values);
    const struct weir_place *place =
        place_of(harvest, values[SITE_OBJECT].text, values[SITE_OFFSET].integer);
    values[SITE_OBJECT].text = place->object;
    values[SITE_CALLER].text = place->function;
    values[SITE_FILE].text = place->file;
    values[SITE_LINE].integer = place->line;
    char name[WEIR_LONGEST_NAME];
    int length = snprintf(name, sizeof name / 2, "%s ", values[SITE_FUNCTION].text);
    length = length < (int)sizeof name / 2 ? length : 0;
    weir_place_spell(place, (uint64_t)values[SITE_OFFSET].integer, name + length, sizeof name / 2);
    weir_harvest_share(harvest, name, share, values);
}

static int module_of(const char *function)
{
    static const int modules[] = {
        [WEIR_API_MPI] = WEIR_MPI, [WEIR_API_SHMEM] = WEIR_SHMEM, [WEIR_API_FILES] = WEIR_SITE};
    return modules[weir_api_of(function)];
}

static void add_calls(struct weir_harvest *harvest, struct weir_share share,
                      union weir_value *values)
{
    const char *function = values[SITE_FUNCTION].text;
    if (harvest->digests.items[share.digest].is_launcher ||
        !(values[SITE_CALLS].integer || values[SITE_BYTES_SENT].integer ||
          values[SITE_BYTES_RECEIVED].integer))
        return;
    add_site(harvest, share, values);
    share.module = (uint8_t)module_of(function);
    if (share.module == WEIR_SITE)
        return;
    const struct weir_module *module = &weir_modules[share.module];
    union weir_value totals[SHMEM_COUNTERS] = {0};
    if (share.module == WEIR_SHMEM)
        __builtin_add_overflow(values[SITE_BYTES_SENT].integer, values[SITE_BYTES_RECEIVED].integer,
                               &totals[SHMEM_BYTES].integer);
    /* The three modules include one list of counters. */
    memcpy(totals + weir_module_find(module, "CALLS"), values + SITE_CALLS,
           MPI_COUNTERS * sizeof *values);
    weir_harvest_share(harvest, function, share, totals);
}

/* A call that never returned is a share of its own, whose time is at first when it began. */
void weir_harvest_site(struct weir_harvest *harvest, const struct weir_view *view,
                       const struct weir_cell *cell, struct weir_share share,
                       union weir_value *values)
{
    const struct weir_thread *thread = weir_view_follow(view, cell->owner, WEIR_BLOCK_THREAD);
    add_calls(harvest, share, values);
    if (!thread || !thread->mpi.call ||
        weir_view_follow(view, thread->mpi_site, WEIR_BLOCK_CELL) != cell)
        return;
    memset(values + SITE_CALLS, 0, MPI_COUNTERS * sizeof *values);
    values[SITE_CALLS].integer = 1;
    values[SITE_F_TIME].real = weir_harvest_timestamp(harvest, thread->mpi.since);
    share.in_call = true;
    add_calls(harvest, share, values);
}

void weir_share_end_call(const struct weir_harvest *harvest, const struct weir_share *share,
                         union weir_value *values)
{
    union weir_value *calls = values + weir_module_find(&weir_modules[share->module], "CALLS");
    double seconds = fmax(weir_share_end(harvest, share) - calls[MPI_F_TIME].real, 0);
    calls[MPI_F_TIME].real = calls[MPI_F_MIN_TIME].real = calls[MPI_F_MAX_TIME].real = seconds;
}

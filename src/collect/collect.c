/* Takes a harvest through its steps. */
#include "collect/collect.h"

#include "log/destination.h"

#include <math.h>

/* The rate was measured over a millisecond, which would let hosts drift apart by a second in a day.
 * A long job measures it better, unless its host was suspended. */
static double rate_of(const struct weir_ledger *ledger)
{
    double first = (double)ledger->ticks_per_second,
           seconds = (double)ledger->progress.nanoseconds / 1e9;
    double better =
        seconds > 1 ? (double)(ledger->progress.last_seen - ledger->origin) / seconds : 0;
    return fabs(better - first) < first / 1000 ? better : first;
}

bool weir_harvest_start(struct weir_harvest *harvest, const struct weir_ledger *ledger,
                        struct weir_error *error)
{
    struct weir_settings choices = {0};
    weir_choices_read(ledger->choices, &choices);
    weir_sieve_make(&harvest->sieve, &choices);
    harvest->ledger = ledger;
    harvest->ticks_per_second = rate_of(ledger);
    return (harvest->writer = weir_writer_new(error));
}

void weir_harvest_settle(struct weir_harvest *harvest)
{
    if (harvest->is_snapshot)
        weir_harvest_presume_ends(harvest);
    weir_harvest_family(harvest);
    weir_harvest_worlds(harvest);
}

static void take_end(void *harvest, const struct weir_command_end *end)
{
    *weir_append(&((struct weir_harvest *)harvest)->ends) = *end;
}

bool weir_harvest_read(struct weir_harvest *harvest, const struct weir_folder *folder,
                       struct weir_error *error)
{
    harvest->folder = folder;
    harvest->raided = !weir_folder_has_ledger(folder);
    if (!weir_harvest_start(harvest, &folder->ledger, error) ||
        !weir_store_read(folder, weir_harvest_digest, harvest, error))
        return false;
    weir_folder_read_ends(folder, take_end, harvest);
    weir_harvest_settle(harvest);
    return true;
}

bool weir_harvest_write(struct weir_harvest *harvest, int fd, struct weir_error *error)
{
    if (harvest->is_part)
        weir_harvest_disown(harvest);
    weir_harvest_audit(harvest);
    weir_harvest_stuck(harvest);
    weir_harvest_sift(harvest);
    weir_harvest_reduce(harvest);
    weir_harvest_lustre(harvest);
    weir_harvest_heatmaps(harvest);
    weir_harvest_processes(harvest);
    return weir_harvest_traces(harvest, error) && weir_harvest_finish(harvest, fd, error);
}

bool weir_harvest_fill(void *harvest, int fd, struct weir_error *error)
{
    return weir_harvest_write(harvest, fd, error);
}

bool weir_harvest_publish(struct weir_harvest *harvest, struct weir_folder *folder,
                          char path[PATH_MAX], struct weir_error *error)
{
    struct weir_ledger *ledger = &folder->ledger;
    char *draft = ledger->progress.draft;
    memcpy(path, ledger->destination, PATH_MAX);
    weir_draft_discard(draft);
    weir_draft_name(path, draft);
    weir_folder_save_progress(folder);
    return weir_destination_publish(path, draft, ledger->force, weir_harvest_fill, harvest, error);
}

void weir_harvest_free(struct weir_harvest *harvest)
{
    weir_each (digest, &harvest->digests) {
        free(digest->command);
        free(digest->call_file);
        free(digest->awaits.items);
        free(digest->memberships.items);
    }
    weir_each (event, &harvest->events)
        free(event->program);
    weir_each (text, &harvest->texts)
        free(*text);
    free(harvest->texts.items);
    weir_each (kept, &harvest->layouts)
        free(kept->bytes);
    free(harvest->layouts.items);
    weir_index_free(&harvest->striped);
    free(harvest->places.items);
    weir_index_free(&harvest->text_numbers);
    weir_index_free(&harvest->addresses);
    weir_symbols_free(&harvest->symbols);
    free(harvest->ends.items);
    free(harvest->digests.items);
    free(harvest->events.items);
    free(harvest->shares.items);
    free(harvest->values.items);
    free(harvest->heat.items);
    free(harvest->members.items);
    free(harvest->worlds.items);
    weir_index_free(&harvest->restated);
    free(harvest->restated_ids.items);
    weir_index_free(&harvest->digested);
    weir_sieve_free(&harvest->sieve);
    weir_writer_free(harvest->writer);
}

/* A snapshot is of a station whose ranks are in MPI_Finalize. It takes them to end there, and well.
 * If they then do otherwise, the station's own part replaces it. */
#include "collect/collect.h"

#include "base/hash.h"

/* Lasting this much longer is no news. */
#define SECONDS_AFTER 1.0
#define SHARE_AFTER 0.01

void weir_harvest_presume_ends(struct weir_harvest *harvest)
{
    uint64_t now = harvest->ledger->progress.last_seen;
    weir_each (digest, &harvest->digests) {
        if (!digest->live || digest->image.ending != WEIR_STILL_RUNNING)
            continue;
        if (digest->call_is_mpi && now > digest->call_since) {
            digest->totals.mpi_time += now - digest->call_since;
            digest->totals.mpi_thread_time += now - digest->call_since;
        }
        digest->image.ending = WEIR_EXITED;
        digest->image.end = digest->last_seen = weir_later(now, digest->last_seen);
        digest->call = 0;
        digest->call_is_mpi = digest->call_is_io = false;
    }
}

/* C++ and many libraries flush the standard streams at every exit. That must not have every host
 * write a part. */
static bool is_news(const struct weir_share *share, int counter)
{
    const struct weir_module *module = &weir_modules[share->module];
    if (share->standard && share->module == WEIR_STDIO)
        return !share->for_mpi && (counter == STDIO_BYTES_READ || counter == STDIO_BYTES_WRITTEN);
    return !share->for_mpi && module->counters[counter].type == WEIR_TYPE_INTEGER &&
           module->counters[counter].rule == WEIR_RULE_SUM;
}

/* It is linear in the counts, so it does not matter how they are spread over shares. */
uint64_t weir_harvest_fingerprint(const struct weir_harvest *harvest)
{
    uint64_t sum = harvest->members.count;
    weir_each (share, &harvest->shares) {
        const struct weir_module *module = &weir_modules[share->module];
        union weir_value values[WEIR_MOST_COUNTERS];
        weir_share_values(harvest, share, values);
        for (int i = 0; i < module->counter_count; i++)
            if (is_news(share, i))
                sum += (uint64_t)values[i].integer *
                       (weir_hash_word(share->id + (uint64_t)i * WEIR_MODULES + share->module) | 1);
    }
    return sum;
}

bool weir_harvest_has_news(const struct weir_harvest *harvest)
{
    const struct weir_gathering *gathering = &harvest->ledger->progress.gathering;
    double then = weir_harvest_timestamp(harvest, gathering->time);
    return weir_harvest_is_unfinished(harvest) || weir_harvest_status(harvest) != 0 ||
           weir_harvest_fingerprint(harvest) != gathering->digest ||
           weir_harvest_timestamp(harvest, harvest->end) > then * (1 + SHARE_AFTER) + SECONDS_AFTER;
}

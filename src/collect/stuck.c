/* Charges a call that never returned to its file. */
#include "collect/harvest.h"

#include "calls.h"

uint64_t weir_member_stuck(const struct weir_member *member)
{
    const struct weir_digest *last = member->exec ? NULL : member->last;
    return last && last->call_is_io && member->end > last->call_since
               ? member->end - last->call_since
               : 0;
}

static const char *timer_of(const char *call)
{
    static const char *const reading[] = {"read", "getc", "gets", "getl", "getd", "scanf", "uflow"};
    static const char *const writing[] = {"write", "put", "printf", "sync", "flush", "overflow"};
    for (size_t i = 0; i < sizeof reading / sizeof *reading; i++)
        if (strstr(call, reading[i]) && !strstr(call, "readdir"))
            return "F_READ_TIME";
    for (size_t i = 0; i < sizeof writing / sizeof *writing; i++)
        if (strstr(call, writing[i]))
            return "F_WRITE_TIME";
    return NULL;
}

bool weir_call_moves_data(uint32_t call)
{
    return timer_of(weir_call_spelling(call));
}

bool weir_call_writes(uint32_t call)
{
    const char *timer = timer_of(weir_call_spelling(call));
    return timer && strcmp(timer, "F_WRITE_TIME") == 0;
}

void weir_harvest_stuck(struct weir_harvest *harvest)
{
    weir_each (member, &harvest->members) {
        if (!weir_member_stuck(member) || !member->last->call_file)
            continue;
        const char *call = weir_call_spelling(member->last->call), *timer = timer_of(call);
        const char *path = member->last->call_file;
        enum weir_module_id id = strstr(call, "MPI_") ? WEIR_MPIIO : timer ? WEIR_POSIX : WEIR_META;
        timer = timer ? timer : id == WEIR_META ? "F_TIME" : "F_META_TIME";
        union weir_value values[WEIR_MOST_LIVE_COUNTERS] = {0};
        values[weir_module_find(&weir_modules[id], timer)].real =
            weir_harvest_seconds(harvest, weir_member_stuck(member));
        weir_harvest_share(harvest, path,
                           (struct weir_share){
                               .digest = (size_t)(member->last - harvest->digests.items),
                               .module = id,
                           },
                           values);
    }
}

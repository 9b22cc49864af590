/* The job of the new log: its command, user, metadata and mounts. */
#include "base/hash.h"
#include "log/fit.h"
#include "log/reader.h"
#include "rewrite/rewrite.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t hash_of(uint64_t seed, const char *text)
{
    return weir_hash_text(seed, text, strlen(text));
}

/* Text that lasts, in disguise if there is one. */
static const char *keep(struct weir_copy *copy, const char *text, enum weir_names_kind kind)
{
    struct weir_rewrite *rewrite = copy->rewrite;
    if (!rewrite->disguise || kind == WEIR_NAMES_WORD)
        return weir_rewrite_text(rewrite, "%s", text);
    copy->name.count = 0;
    if (kind == WEIR_NAMES_PATH)
        weir_disguise_path(rewrite->disguise, text, 0, &copy->name);
    else
        weir_disguise_text(rewrite->disguise, text, &copy->name);
    return copy->name.failed ? "" : weir_rewrite_text(rewrite, "%s", copy->name.items);
}

static bool is_one_of(const char *key, const char *list)
{
    size_t length = strlen(key);
    for (const char *at = list; length && (at = strstr(at + 1, key));)
        if (at[-1] == ' ' && at[length] == ' ')
            return !strchr(key, ' ');
    return false;
}

static bool is_harmless(const char *key, const char *value)
{
    return is_one_of(
               key,
               " lib_ver weir_origin weir_leftover "
               "weir_trace_errno weir_version weir_mpi weir_worlds weir_status weir_unfinished "
               "weir_clock_error weir_unreadable_spools weir_jobs weir_missing_ranks "
               "weir_anonymized weir_per_rank weir_left_out weir_left_out_bytes "
               "weir_damaged_parts ") &&
           !value[strspn(value, "0123456789.-pre")];
}

/* What holds of the whole if it holds of one part, and what adds up. */
#define OF_ANY                                                                                     \
    " weir_trace_errno weir_mpi weir_worlds weir_unfinished weir_leftover weir_status "            \
    "weir_left_out "
/* Tools choose their corrections and warnings by these, so the oldest stands. */
#define OF_OLDEST " lib_ver weir_origin "
#define OF_ALL " weir_left_out_bytes weir_unreadable_spools weir_missing_ranks weir_damaged_parts "

static void combine(struct weir_rewrite *rewrite, struct weir_metadatum *held, const char *value)
{
    int64_t sum;
    if (strcmp(held->key, WEIR_CLOCK_ERROR_KEY) == 0) {
        /* As unsigned, unknown is the greatest. */
        held->value =
            strtoull(value, NULL, 10) > strtoull(held->value, NULL, 10) ? value : held->value;
    } else if (is_one_of(held->key, OF_ALL)) {
        __builtin_add_overflow(strtoll(held->value, NULL, 10), strtoll(value, NULL, 10), &sum);
        held->value = weir_rewrite_text(rewrite, "%" PRId64, sum);
    } else if ((is_one_of(held->key, OF_ANY) && strcmp(held->value, "0") == 0) ||
               (is_one_of(held->key, OF_OLDEST) && strverscmp(value, held->value) < 0)) {
        held->value = value;
    }
    held->logs += strcmp(held->value, value) == 0;
}

static void add_metadatum(struct weir_rewrite *rewrite, const char *key, const char *value)
{
    size_t number = weir_index_add(&rewrite->metadata_keys, hash_of(0, key));
    if (number < rewrite->metadata.count)
        combine(rewrite, &rewrite->metadata.items[number], value);
    else if (number != WEIR_ABSENT && weir_vector_add(&rewrite->metadata, 1))
        rewrite->metadata.items[number] = (struct weir_metadatum){key, value, 1};
    else
        rewrite->lacks_memory = true;
}

/* Darshan can list one mount twice, and a lone log keeps both. */
static void add_mount(struct weir_copy *copy, size_t index)
{
    struct weir_rewrite *rewrite = copy->rewrite;
    const char *path = weir_log_mount_path(copy->log, index);
    const char *type = weir_log_mount_type(copy->log, index);
    size_t number = weir_index_add(
        &rewrite->mount_keys, rewrite->inputs.count > 1 ? hash_of(hash_of(0, type), path) : index);
    size_t *place = weir_vector_add(&copy->mounts, 1);
    if (number == rewrite->mounts.count && weir_vector_add(&rewrite->mounts, 1))
        rewrite->mounts.items[number] = (struct weir_mount){keep(copy, path, WEIR_NAMES_PATH),
                                                            keep(copy, type, WEIR_NAMES_WORD)};
    if (place)
        *place = number;
    rewrite->lacks_memory |= !place || number >= rewrite->mounts.count;
}

void weir_copy_job(struct weir_copy *copy)
{
    struct weir_rewrite *rewrite = copy->rewrite;
    const struct weir_log *log = copy->log;
    if (!rewrite->job.command)
        rewrite->job.command = keep(copy, weir_log_command(log), WEIR_NAMES_TEXT);
    /* An older log counts its last second in full. This keeps both its end and its run time. */
    if (rewrite->inputs.count == 1 && !copy->input->has_no_end)
        rewrite->job.end = (struct timespec){
            log->end.tv_sec, log->edition && log->edition->is_wide ? log->end.tv_nsec : 999999999};
    /* These come first, since metadata that overfills its field is lost from the end. */
    if (strcmp(log->version, WEIR_DARSHAN_VERSION) != 0)
        add_metadatum(rewrite, "weir_origin", weir_rewrite_text(rewrite, "%s", log->version));
    if (copy->input->has_no_end)
        add_metadatum(rewrite, "weir_leftover", "1");
    rewrite->keeps_ranks |= weir_log_find_metadata(log, "weir_per_rank") != NULL;
    const char *key;
    for (size_t i = 0; (key = weir_log_metadata_key(log, i)); i++) {
        const char *value = weir_log_metadata_value(log, i);
        enum weir_names_kind kind = is_harmless(key, value) ? WEIR_NAMES_WORD : WEIR_NAMES_TEXT;
        if (strcmp(key, WEIR_TRAILER_KEY) != 0 &&
            (!rewrite->is_one_job || strcmp(key, "weir_worlds") != 0) &&
            (rewrite->jobs == 1 || strcmp(key, "weir_jobs") != 0))
            add_metadatum(rewrite, keep(copy, key, kind), keep(copy, value, kind));
    }
    if (copy->input->has_no_end)
        add_metadatum(rewrite, "weir_unfinished", "1");
    for (size_t i = 0; weir_log_mount_path(log, i); i++)
        add_mount(copy, i);
}

static const char *join_metadata(struct weir_rewrite *rewrite)
{
    struct weir_bytes lines = {0};
    for (size_t i = 0; i < rewrite->metadata.count; i++) {
        const struct weir_metadatum *each = &rewrite->metadata.items[i];
        bool is_combined =
            rewrite->inputs.items->leads || strcmp(each->key, WEIR_CLOCK_ERROR_KEY) == 0 ||
            (is_one_of(each->key, OF_ANY OF_ALL OF_OLDEST " weir_jobs weir_anonymized ") &&
             strcmp(each->value, "0") != 0);
        if (!is_combined && each->logs < rewrite->inputs.count) {
            weir_rewrite_note(rewrite, "left out the metadata that the logs do not agree on");
            continue;
        }
        const char *line = weir_rewrite_text(rewrite, "%s=%s\n", each->key, each->value);
        weir_bytes_put(&lines, line, strlen(line));
    }
    weir_bytes_put_text(&lines, "");
    rewrite->lacks_memory |= lines.failed;
    const char *text = lines.failed ? "" : weir_rewrite_text(rewrite, "%s", lines.items);
    free(lines.items);
    return text;
}

/* If the Darshan part has no room for all mounts, it is to lose those that no record lies on. */
static void order_mounts(struct weir_rewrite *rewrite)
{
    size_t count = rewrite->mounts.count, next = count;
    rewrite->job.mounts = rewrite->mounts.items;
    rewrite->job.mount_count = count;
    if (weir_fit_job(&rewrite->job, false, &(struct weir_darshan_job){0}))
        return;
    if (!weir_vector_add(&rewrite->mounts, count)) {
        rewrite->lacks_memory = true;
        return;
    }
    for (int is_used = 1; is_used >= 0; is_used--)
        for (size_t i = 0; i < count; i++)
            if ((weir_index_find(&rewrite->used_mounts, i) != WEIR_ABSENT) == is_used)
                rewrite->mounts.items[next++] = rewrite->mounts.items[i];
    rewrite->job.mounts = rewrite->mounts.items + count;
}

void weir_rewrite_finish_job(struct weir_rewrite *rewrite)
{
    struct weir_job *job = &rewrite->job;
    const struct weir_input *first = rewrite->inputs.items;
    size_t others = 0;
    job->uid = first->uid;
    job->job_id = first->job_id;
    for (const struct weir_input *each = first;
         !rewrite->is_one_job && each < first + rewrite->inputs.count; each++) {
        job->uid = each->uid == job->uid ? job->uid : WEIR_UNKNOWN;
        job->job_id = each->job_id == job->job_id ? job->job_id : WEIR_UNKNOWN;
        others += each->command != first->command;
    }
    if (others)
        job->command = weir_rewrite_text(rewrite, "%s <AND %zu MORE>", job->command, others);
    if (rewrite->jobs > 1)
        add_metadatum(rewrite, "weir_jobs", weir_rewrite_text(rewrite, "%zu", rewrite->jobs));
    if (rewrite->steps > 1)
        add_metadatum(rewrite, "weir_worlds",
                      weir_rewrite_text(rewrite, "%" PRId64, rewrite->steps));
    if (rewrite->missing_ranks)
        add_metadatum(rewrite, "weir_missing_ranks",
                      weir_rewrite_text(rewrite, "%" PRId64, rewrite->missing_ranks));
    if (rewrite->damaged_parts)
        add_metadatum(rewrite, WEIR_DAMAGED_PARTS_KEY,
                      weir_rewrite_text(rewrite, "%zu", rewrite->damaged_parts));
    if (rewrite->disguise) {
        job->uid = weir_disguise_label(rewrite->disguise, job->uid);
        job->job_id = weir_disguise_label(rewrite->disguise, job->job_id);
        add_metadatum(rewrite, "weir_anonymized", "1");
    }
    job->metadata = join_metadata(rewrite);
    order_mounts(rewrite);
}

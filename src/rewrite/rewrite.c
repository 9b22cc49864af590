/* Takes a rewrite through its steps, and publishes the result. */
#include "rewrite/rewrite.h"

#include "log/destination.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool weir_output_spares(const char *output, const char *input, struct weir_error *error)
{
    struct stat ours, theirs;
    return !input || stat(output, &ours) != 0 || stat(input, &theirs) != 0 ||
           ours.st_dev != theirs.st_dev || ours.st_ino != theirs.st_ino ||
           weir_fail(error, "%s: is an input, so the new log cannot replace it", input);
}

/* A lost trailer matters only where it would have been kept. */
static bool survey(struct weir_rewrite *rewrite, const char *path, struct weir_error *error)
{
    struct weir_log *log = weir_log_open(path, error);
    bool is_excused = log && !rewrite->keeps_trailer && weir_log_trailer(log) == WEIR_TRAILER_LOST;
    if (is_excused)
        weir_rewrite_note(rewrite, "the log had already lost its trailer");
    bool is_read = log && (is_excused || weir_log_verify(log, error)) &&
                   weir_rewrite_survey(rewrite, path, log, error);
    weir_log_close(log);
    return is_read;
}

static bool open_input(struct weir_rewrite *rewrite, const struct weir_input *input,
                       weir_copier *copier, void *context, struct weir_error *error)
{
    struct weir_log *log = weir_log_open(input->path, error);
    if (!log)
        return false;
    struct weir_copy copy = {rewrite, input, log, .first_process = rewrite->processes};
    bool is_copied = copier(context, &copy, error);
    rewrite->lacks_memory |= copy.name.failed || copy.texts.failed;
    free(copy.mounts.items);
    free(copy.new_ids.items);
    free(copy.new_processes.items);
    free(copy.name.items);
    free(copy.texts.items);
    weir_index_free(&copy.old_ids);
    weir_log_close(log);
    return is_copied && (!rewrite->lacks_memory || weir_fail_memory(error));
}

bool weir_rewrite_each(struct weir_rewrite *rewrite, weir_copier *copier, void *context,
                       struct weir_error *error)
{
    for (size_t i = 0; i < rewrite->inputs.count; i++)
        if (!open_input(rewrite, &rewrite->inputs.items[i], copier, context, error))
            return false;
    return true;
}

static bool copy_input(void *unused, struct weir_copy *copy, struct weir_error *error)
{
    (void)unused;
    weir_rewrite_note_losses(copy->rewrite, copy->log);
    weir_copy_job(copy);
    return weir_copy_sections(copy, error) && weir_copy_trace(copy, error);
}

bool weir_rewrite_finish(struct weir_rewrite *rewrite, struct weir_error *error)
{
    /* What one job's launcher alone touched may be another job's data. */
    const struct weir_pool *marks = &rewrite->shared[WEIR_FILE];
    for (size_t i = 0; i < marks->sums.count; i++) {
        const struct weir_record *record = &marks->sums.items[i].record;
        const struct weir_identity *identity = weir_rewrite_identity(rewrite, record->id);
        if (identity->support_logs && identity->support_logs < identity->logs)
            record->values[FILE_SUPPORT].integer = 0;
    }
    for (int i = 0; i < WEIR_MODULES; i++)
        weir_pool_write(&rewrite->shared[i], rewrite->writer);
    weir_rewrite_finish_job(rewrite);
    return !rewrite->lacks_memory || weir_fail_memory(error);
}

static bool gather(struct weir_rewrite *rewrite, const char *const *paths, size_t count,
                   struct weir_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!survey(rewrite, paths[i], error))
            return false;
    rewrite->keeps_trailer &= rewrite->needs_trailer;
    if (!rewrite->keeps_trailer)
        weir_writer_omit_trailer(rewrite->writer);
    weir_writer_spill_events(rewrite->writer, rewrite->folder);
    return weir_rewrite_place(rewrite, error) &&
           weir_rewrite_each(rewrite, copy_input, NULL, error) &&
           weir_rewrite_finish(rewrite, error);
}

static bool fill(void *context, int fd, struct weir_error *error)
{
    struct weir_rewrite *rewrite = context;
    return weir_writer_finish(rewrite->writer, &rewrite->job, fd, error);
}

static bool run(struct weir_rewrite *rewrite, const char *const *paths, size_t count,
                struct weir_error *error)
{
    const struct weir_rewrite_options *options = rewrite->options;
    char path[PATH_MAX], draft[PATH_MAX];
    if (count == 0)
        return weir_fail(error, "there is no log to read");
    if (sodium_init() < 0)
        return weir_fail(error, "cannot start libsodium");
    for (size_t i = 0; i <= count; i++)
        if (!weir_output_spares(options->output, i < count ? paths[i] : options->key_file, error))
            return false;
    if (!weir_destination_choose(options->output, "weir", options->force, path, error))
        return false;
    rewrite->folder = weir_rewrite_text(rewrite, "%.*s", (int)(basename(path) - path), path);
    if ((options->anonymize &&
         !(rewrite->disguise = weir_disguise_new(options->key_file, error))) ||
        !(rewrite->writer = weir_writer_new(error)) || !gather(rewrite, paths, count, error))
        return false;
    weir_draft_name(path, draft);
    if (!weir_destination_publish(path, draft, options->force, fill, rewrite, error))
        return false;
    if (!rewrite->keeps_trailer && weir_writer_altered_text(rewrite->writer))
        weir_rewrite_note(rewrite, "fitted the names, command, metadata or mounts to what "
                                   "Darshan's tools accept");
    if (strcmp(basename(path), basename(options->output)) != 0)
        weir_rewrite_note(rewrite, weir_rewrite_text(rewrite, "wrote %s", path));
    for (size_t i = 0; i < rewrite->notes.count && options->note; i++)
        options->note(rewrite->notes.items[i], options->context);
    return true;
}

void weir_rewrite_free(struct weir_rewrite *rewrite)
{
    weir_writer_free(rewrite->writer);
    weir_disguise_free(rewrite->disguise);
    for (size_t i = 0; i < rewrite->texts.count; i++)
        free(rewrite->texts.items[i]);
    for (int i = 0; i < WEIR_MODULES; i++)
        weir_pool_free(&rewrite->shared[i]);
    free(rewrite->texts.items);
    free(rewrite->step_numbers);
    free(rewrite->notes.items);
    free(rewrite->inputs.items);
    free(rewrite->metadata.items);
    free(rewrite->mounts.items);
    free(rewrite->identities.items);
    weir_index_free(&rewrite->noted);
    weir_index_free(&rewrite->contents);
    weir_index_free(&rewrite->metadata_keys);
    weir_index_free(&rewrite->mount_keys);
    weir_index_free(&rewrite->used_mounts);
    weir_index_free(&rewrite->ids);
}

static bool rewrite_logs(const char *const *paths, size_t count, bool wants_trailer,
                         const struct weir_rewrite_options *options, struct weir_error *error)
{
    struct weir_rewrite rewrite = {options, .paths = count, .keeps_trailer = wants_trailer};
    bool is_done = run(&rewrite, paths, count, error);
    weir_rewrite_free(&rewrite);
    return is_done;
}

bool weir_logs_convert(const char *path, const struct weir_rewrite_options *options,
                       struct weir_error *error)
{
    return rewrite_logs(&path, 1, options->anonymize, options, error);
}

bool weir_logs_merge(const char *const *paths, size_t count,
                     const struct weir_rewrite_options *options, struct weir_error *error)
{
    return rewrite_logs(paths, count, true, options, error);
}

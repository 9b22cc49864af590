/* The text of an open log: command, metadata, mounts and names, and look-ups in them. */
#include "log/reader.h"

#include <stdlib.h>
#include <string.h>

/* Bounds what a small file can make the reader allocate. A real name takes eight stored bytes for
 * its id, and has at most 4,096. */
enum { FREE_TEXTS = 16 << 20, MOST_TEXT_RATIO = 512, LARGEST_TEXTS = 1 << 30 };

static size_t texts_size(const struct weir_log *log)
{
    size_t pairs = log->mounts.count + log->metadata.count + log->names.count;
    return log->texts.count + pairs * sizeof(struct weir_pair);
}

static bool is_overfull(const struct weir_log *log)
{
    size_t size = texts_size(log);
    return size > LARGEST_TEXTS || (size > FREE_TEXTS && size / MOST_TEXT_RATIO > log->source.size);
}

static const char *text_at(const struct weir_log *log, size_t offset)
{
    return (const char *)log->texts.items + offset;
}

size_t weir_log_keep(struct weir_log *log, const char *text, size_t length)
{
    uint8_t *copy = weir_bytes_extend(&log->texts, length + 1);
    if (!copy)
        return 0;
    memcpy(copy, text, length);
    return (size_t)(copy - log->texts.items);
}

static void add_pair(struct weir_log *log, struct weir_pairs *pairs, const char *key,
                     size_t key_length, const char *value, size_t value_length)
{
    struct weir_pair *pair = weir_vector_add(pairs, 1);
    if (!pair) {
        log->texts.failed = true;
        return;
    }
    pair->key_length = key_length;
    pair->key = weir_log_keep(log, key, key_length);
    pair->value = weir_log_keep(log, value, value_length);
}

void weir_log_add_mount(struct weir_log *log, const char *path, const char *type)
{
    add_pair(log, &log->mounts, path, strlen(path), type, strlen(type));
}

void weir_log_add_metadata(struct weir_log *log, const char *lines)
{
    for (const char *end; *lines && !is_overfull(log); lines = end + (*end == '\n')) {
        end = strchrnul(lines, '\n');
        const char *equals = memchr(lines, '=', (size_t)(end - lines));
        if (equals)
            add_pair(log, &log->metadata, lines, (size_t)(equals - lines), equals + 1,
                     (size_t)(end - equals - 1));
    }
}

size_t *weir_log_name_place(struct weir_log *log, uint64_t id)
{
    size_t number = weir_index_add(&log->ids, id);
    if (number < log->names.count)
        return &log->names.items[number];
    size_t *place = number == log->names.count ? weir_vector_add(&log->names, 1) : NULL;
    log->texts.failed |= !place;
    return place;
}

bool weir_log_check_texts(const struct weir_log *log, struct weir_error *error)
{
    if (is_overfull(log))
        return weir_fail(error, "%s: its names are larger than the limit of %s", log->source.path,
                         texts_size(log) > LARGEST_TEXTS ? "1 GiB" : "512 times the file's size");
    return !log->texts.failed || weir_source_no_memory(&log->source, error);
}

bool weir_log_offer_name(struct weir_log *log, uint64_t id, const char *name,
                         struct weir_error *error)
{
    size_t *place = weir_log_name_place(log, id);
    if (place && !*place && *name)
        *place = weir_log_keep(log, name, strlen(name));
    return weir_log_check_texts(log, error);
}

static int longest_first(const void *left, const void *right)
{
    const struct weir_pair *a = left, *b = right;
    if (a->key_length != b->key_length)
        return a->key_length > b->key_length ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

void weir_log_sort_mounts(struct weir_log *log)
{
    if (log->mounts.count)
        qsort(log->mounts.items, log->mounts.count, sizeof *log->mounts.items, longest_first);
}

const char *weir_log_command(const struct weir_log *log)
{
    return text_at(log, log->command);
}

const char *weir_log_metadata_key(const struct weir_log *log, size_t index)
{
    return index < log->metadata.count ? text_at(log, log->metadata.items[index].key) : NULL;
}

const char *weir_log_metadata_value(const struct weir_log *log, size_t index)
{
    return index < log->metadata.count ? text_at(log, log->metadata.items[index].value) : NULL;
}

const char *weir_log_mount_path(const struct weir_log *log, size_t index)
{
    return index < log->mounts.count ? text_at(log, log->mounts.items[index].key) : NULL;
}

const char *weir_log_mount_type(const struct weir_log *log, size_t index)
{
    return index < log->mounts.count ? text_at(log, log->mounts.items[index].value) : NULL;
}

const char *weir_log_find_metadata(const struct weir_log *log, const char *key)
{
    for (size_t i = 0; i < log->metadata.count; i++)
        if (strcmp(text_at(log, log->metadata.items[i].key), key) == 0)
            return weir_log_metadata_value(log, i);
    return NULL;
}

const char *weir_log_find_name(const struct weir_log *log, uint64_t id)
{
    size_t number = weir_index_find(&log->ids, id);
    return number == WEIR_ABSENT ? NULL : text_at(log, log->names.items[number]);
}

size_t weir_log_find_mount(const struct weir_log *log, uint64_t id)
{
    size_t number = weir_index_find(&log->ids, id), index = 0;
    if (number == WEIR_ABSENT)
        return log->mounts.count;
    const char *name = text_at(log, log->names.items[number]);
    for (; index < log->mounts.count; index++) {
        const struct weir_pair *mount = &log->mounts.items[index];
        if (log->edition ? strncmp(name, text_at(log, mount->key), mount->key_length) == 0
                         : mount->key == log->name_mounts.items[number])
            break;
    }
    return index;
}

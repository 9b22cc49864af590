/* Resolves paths. Each spelling of a directory is remembered for a second, so the usual call costs
 * two look-ups and no system call, and a link that another process changes is soon noticed. */
#include "runtime/paths.h"

#include "base/digits.h"
#include "base/syscall.h"
#include "runtime/descriptors.h"
#include "runtime/table.h"
#include "runtime/workspace.h"

#include <fcntl.h>

enum { MOST_LINKS = 40 };

struct alias {
    struct weir_entry entry;
    struct weir_memo memo;
};

static struct paths {
    struct weir_memo working;
    uint64_t forgotten;
    int roaming;
} paths;

void weir_paths_start(void)
{
    paths = (struct paths){.roaming = paths.roaming};
}

void weir_paths_forget(void)
{
    __atomic_store_n(&paths.forgotten, weir_now(), __ATOMIC_RELAXED);
}

void weir_paths_note_change(struct weir_name *name)
{
    name->block_size = 0;
    if (weir_name_is(name, WEIR_NAME_TRAVERSED))
        weir_paths_forget();
}

void weir_paths_leave_directory(int roaming)
{
    __atomic_add_fetch(&paths.roaming, roaming, __ATOMIC_RELAXED);
    __atomic_store_n(&paths.working.checked, 0, __ATOMIC_RELAXED);
}

struct weir_name *weir_memo_recall(const struct weir_thread *thread, const struct weir_memo *memo)
{
    uint64_t checked = __atomic_load_n(&memo->checked, __ATOMIC_ACQUIRE);
    bool fresh =
        checked > paths.forgotten && thread->now < checked + weir_process.clock.ticks_per_second;
    return fresh ? memo->directory : NULL;
}

void weir_memo_keep(const struct weir_thread *thread, struct weir_memo *memo,
                    struct weir_name *directory)
{
    memo->directory = directory;
    __atomic_store_n(&memo->checked, thread->now, __ATOMIC_RELEASE);
}

static uint64_t alias_hash(const struct weir_name *base, const char *text, size_t length)
{
    return weir_hash_text(~weir_hash_word((uintptr_t)base), text, length);
}

static struct weir_name *recall_alias(const struct weir_thread *thread, uint64_t hash)
{
    struct alias *alias = weir_table_find(hash, WEIR_BLOCK_ALIAS);
    return alias ? weir_memo_recall(thread, &alias->memo) : NULL;
}

static void remember_alias(const struct weir_thread *thread, uint64_t hash,
                           struct weir_name *directory)
{
    struct alias *alias = weir_table_find(hash, WEIR_BLOCK_ALIAS);
    if (!alias && (alias = weir_spool_take(sizeof *alias, WEIR_NEED_DIRECTORIES)))
        alias = weir_table_add(&alias->entry, hash, WEIR_BLOCK_ALIAS);
    if (alias)
        weir_memo_keep(thread, &alias->memo, directory);
}

/* If `name` is a link, puts its target in front of the text still to walk. */
static bool follow(struct weir_workspace *space, const struct weir_name *name, const char **rest,
                   const char **end)
{
    if (!space || !weir_name_spell(name, sizeof space->path, space->path))
        return false;
    long length =
        weir_syscall(SYS_readlinkat, AT_FDCWD, space->path, space->path, sizeof space->path);
    long left = *end - *rest;
    if (length <= 0 || length + 1 + left > (long)sizeof space->pending)
        return false;
    memmove(space->pending + length + 1, *rest, (size_t)left);
    *(char *)mempcpy(space->pending, space->path, (size_t)length) = '/';
    *rest = space->pending;
    *end = space->pending + length + 1 + left;
    return true;
}

static struct weir_name *enter(struct weir_name *directory, const char *part, size_t length)
{
    struct weir_name *next = weir_name_directory(directory, part, length);
    if (next && !weir_name_is(next, WEIR_NAME_TRAVERSED))
        __atomic_or_fetch(&next->entry.block.flags, WEIR_NAME_TRAVERSED, __ATOMIC_RELAXED);
    return next ? next : weir_name_folded(directory);
}

static bool is_dots(const char *part, size_t length)
{
    return length <= 2 && memcmp(part, "..", length) == 0;
}

/* Walks the directories of a text, following at most `links` links. */
static struct weir_name *walk(struct weir_thread *thread, struct weir_name *directory,
                              const char *text, const char *end, int links)
{
    while (text < end) {
        const char *part = text, *slash = memchr(text, '/', (size_t)(end - text));
        size_t length = (size_t)((slash ? slash : end) - part);
        text = slash ? slash + 1 : end;
        if (is_dots(part, length)) {
            bool climbs = length == 2 && directory->parent &&
                          !weir_name_is(directory, WEIR_NAME_OPAQUE | WEIR_NAME_FOLDED);
            directory = climbs ? directory->parent : directory;
            continue;
        }
        uint64_t hash = alias_hash(directory, part, length);
        struct weir_name *next = links > 0 ? recall_alias(thread, hash) : NULL;
        if (!next) {
            next = enter(directory, part, length);
            if (links > 0 && !weir_name_is(next, WEIR_NAME_OPAQUE | WEIR_NAME_FOLDED)) {
                if (follow(weir_workspace(thread), next, &text, &end)) {
                    next = *text == '/' ? weir_names.root : directory;
                    links--;
                } else {
                    remember_alias(thread, hash, next);
                }
            }
        }
        directory = next;
    }
    return directory;
}

static struct weir_name *working_directory(struct weir_thread *thread)
{
    bool steady = !paths.roaming && !thread->borrowed;
    struct weir_name *directory = steady ? weir_memo_recall(thread, &paths.working) : NULL;
    if (weir_likely(directory))
        return directory;
    struct weir_workspace *space = weir_workspace(thread);
    long size = space ? weir_syscall(SYS_getcwd, space->path, sizeof space->path) : 0;
    if (size <= 0 || space->path[0] != '/')
        return paths.working.directory ? paths.working.directory : weir_names.everything;
    directory = walk(thread, weir_names.root, space->path, space->path + size - 1, 0);
    if (steady)
        weir_memo_keep(thread, &paths.working, directory);
    return directory;
}

static struct weir_name *resolve_directory(struct weir_thread *thread, int at, const char *path,
                                           size_t length)
{
    struct weir_name *base = *path == '/'     ? weir_names.root
                             : at == AT_FDCWD ? working_directory(thread)
                                              : weir_descriptor_directory(thread, at);
    if (length == 0)
        return base;
    uint64_t hash = alias_hash(base, path, length);
    struct weir_name *directory = recall_alias(thread, hash);
    if (weir_unlikely(!directory)) {
        directory = walk(thread, base, path, path + length, MOST_LINKS);
        remember_alias(thread, hash, directory);
    }
    return directory;
}

struct split {
    size_t directory_length;
    const char *leaf;
    size_t leaf_length;
};

static struct split split_path(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *slash = memrchr(path, '/', length), *leaf = slash ? slash + 1 : path;
    return (struct split){slash ? (size_t)(slash - path) : 0, leaf, (size_t)(path + length - leaf)};
}

struct weir_name *weir_path_parent(struct weir_thread *thread, int at, const char *path)
{
    return resolve_directory(thread, at, path, split_path(path).directory_length);
}

struct weir_name *weir_path_name(struct weir_thread *thread, int at, const char *path)
{
    struct split parts = split_path(path);
    if (weir_unlikely(is_dots(parts.leaf, parts.leaf_length))) {
        struct weir_name *directory = resolve_directory(thread, at, path, strlen(path));
        return weir_name_is(directory, WEIR_NAME_SYSTEM) ? weir_name_folded(directory) : directory;
    }
    struct weir_name *directory = resolve_directory(thread, at, path, parts.directory_length);
    return weir_name_file(directory, parts.leaf, parts.leaf_length);
}

struct weir_name *weir_path_of_descriptor(struct weir_thread *thread, int fd, bool directory)
{
    static const char folder[] = "/proc/thread-self/fd/", deleted[] = " (deleted)";
    char link[sizeof folder + WEIR_DIGITS_LONGEST];
    weir_digits_write((uint64_t)fd, stpcpy(link, folder));
    struct weir_workspace *space = weir_workspace(thread);
    long length =
        space ? weir_syscall(SYS_readlinkat, AT_FDCWD, link, space->path, sizeof space->path - 1)
              : 0;
    if (length <= 0 || space->path[0] != '/')
        return NULL;
    char *end = space->path + length, *mark = end - strlen(deleted);
    *end = '\0';
    if (mark > space->path && strcmp(mark, deleted) == 0)
        *(end = mark) = '\0';
    if (directory)
        return walk(thread, weir_names.root, space->path, end, 0);
    struct split parts = split_path(space->path);
    struct weir_name *parent = walk(thread, weir_names.root, space->path, parts.leaf, 0);
    return parts.leaf_length ? weir_name_file(parent, parts.leaf, parts.leaf_length) : parent;
}

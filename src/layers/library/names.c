/* Names the files of I/O libraries, and the datasets and variables in them. */
#include "layers/library/guard.h"

#include "runtime/workspace.h"

#include <fcntl.h>

struct weir_name *weir_library_file(const char *path)
{
    struct weir_thread *thread = weir_thread_enter(&path);
    if (!thread)
        return NULL;
    struct weir_name *name = weir_path_name(thread, AT_FDCWD, path);
    weir_thread_leave(thread);
    return name;
}

static struct weir_name *join(struct weir_workspace *space, const struct weir_name *file,
                              const char *object, enum weir_need need)
{
    /* A URL is a label, which has no parent. */
    size_t length = file->parent ? weir_name_spell(file, sizeof space->path, space->path)
                                 : (size_t)(stpcpy(space->path, file->leaf) - space->path);
    if (!length || length + strlen(object) + sizeof ":" > sizeof space->path)
        return NULL;
    stpcpy(stpcpy(space->path + length, ":"), object);
    return weir_name_label(space->path, need);
}

struct weir_name *weir_library_object(struct weir_name *file, const char *object)
{
    struct weir_thread *thread = weir_thread_enter(&object);
    if (!thread)
        return file;
    struct weir_workspace *space = weir_workspace(thread);
    struct weir_name *name = space ? join(space, file, object, WEIR_NEED_FILES) : NULL;
    if (!name)
        weir_names_note_folding();
    if (!name && space)
        name = join(space, file, "*", WEIR_NEED_DIRECTORIES);
    weir_thread_leave(thread);
    return name ? name : file;
}

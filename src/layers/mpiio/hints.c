/* Records hints. Every question here is local, and is about a handle that MPI has just accepted or
 * made. */
#include "layers/mpiio/hints.h"

#include "base/digits.h"
#include "runtime/cell.h"
#include "runtime/names.h"
#include "runtime/workspace.h"

enum { KEY_ROOM = 1024, LONGEST_VALUE = PATH_MAX - KEY_ROOM - 1 };

static uint64_t hash_name(uint64_t hash, const struct weir_name *name)
{
    for (; name; name = name->parent)
        hash = weir_hash_text(hash, name->leaf, strlen(name->leaf));
    return weir_hash_word(hash + 1);
}

/* Ranks agree on the name, so the log holds it once. */
static struct weir_cell *cell_for(struct weir_thread *thread, uint64_t hash,
                                  enum weir_module_id module)
{
    char text[sizeof "hints:" + WEIR_DIGITS_LONGEST];
    weir_digits_write(hash, stpcpy(text, "hints:"));
    struct weir_name *name = weir_name_label(text, WEIR_NEED_FILES);
    if (!name)
        weir_thread_lose_call();
    return name ? weir_cell_of(thread, name, module) : NULL;
}

/* Gives the place after the text and its mark, or NULL if they do not fit before `end`. */
static char *put_escaped(const char *text, char mark, char *place, const char *end)
{
    for (; place && end - place > 2; text++) {
        if (*text == '=' || *text == ';' || *text == '\\')
            *place++ = '\\';
        *place++ = (char)(*text ? *text : mark);
        if (!*text)
            return place;
    }
    return NULL;
}

/* The length is asked first, because MPICH takes too little room for a fatal error. */
static char *put_hint(struct weir_workspace *room, weir_handle info, int index, char *place)
{
    char *key = room->pending, *value = key + KEY_ROOM, *end = room->path + sizeof room->path;
    int length = 0, found = 0;
    if (!weir_mpi_ask(Info_get_nthkey, info, index, key) ||
        !weir_mpi_ask(Info_get_valuelen, info, key, &length, &found) || !found ||
        length >= LONGEST_VALUE || !weir_mpi_ask(Info_get, info, key, length + 1, value, &found))
        return NULL;
    return put_escaped(value, ';', put_escaped(key, '=', place, end), end);
}

/* Frees the info object, and gives the name of its HINTSET record or NULL. */
static struct weir_name *keep_set(struct weir_thread *thread, weir_handle info)
{
    struct weir_workspace *room = thread->workspace;
    int count = 0, omitted = 0;
    char *place = room->path;
    (void)weir_mpi_ask(Info_get_nkeys, info, &count);
    for (int i = 0; i < count; i++) {
        char *next = put_hint(room, info, i, place);
        place = next ? next : place;
        omitted += !next;
    }
    (void)weir_mpi_ask(Info_free, &info);
    *place = '\0';
    uint64_t hash = weir_hash_text((uint64_t)count, room->path, (size_t)(place - room->path));
    struct weir_cell *cell = cell_for(thread, hash, WEIR_HINTSET);
    if (!cell)
        return NULL;
    struct weir_name *pairs = weir_name_label(room->path, WEIR_NEED_FILES);
    weir_cell_refer(cell, CELL_HINTSET_PAIRS, pairs);
    cell->slots[CELL_HINTSET_COUNT] = count;
    cell->slots[CELL_HINTSET_OMITTED] = pairs ? omitted : count;
    return cell->name;
}

/* The part of Open MPI's mca_base_component_t that names a component. */
struct component {
    char framework[32];
    int framework_version[3];
    char name[64];
    int release;
};

/* No call tells which component serves a file, but Open MPI's file object holds a copy of its
 * description. Where it lies varies by release, so it is sought within the size that the object's
 * class declares. */
static const struct component *find_component(weir_handle file)
{
    enum { SIZE_WORD = 7, LARGEST_FILE = 4096 };
    static const char framework[32] = "io";
    static const size_t *known_class;
    if (strcmp(weir_mpi.abi->mark, weir_mpi_abis[WEIR_ABI_OPEN_MPI].mark) != 0)
        return NULL;
    const size_t *class = __atomic_load_n(&known_class, __ATOMIC_RELAXED);
    if (!class && (class = weir_symbol_first("ompi_file_t_class")))
        __atomic_store_n(&known_class, class, __ATOMIC_RELAXED);
    size_t size = class && class[SIZE_WORD] <= LARGEST_FILE ? class[SIZE_WORD] : 0;
    for (size_t at = 0; at + sizeof(struct component) <= size; at += sizeof(int)) {
        const struct component *component = (const void *)(file + at);
        if (memcmp(component->framework, framework, sizeof framework) == 0 &&
            memchr(component->name, '\0', sizeof component->name))
            return component;
    }
    return NULL;
}

static void record(struct weir_thread *thread, const struct weir_file *event, bool has_info)
{
    /* A file's handle is a pointer, even where other handles are narrow. */
    weir_handle file = event->place ? *event->place : event->file;
    weir_handle copy = 0, answer = 0;
    struct weir_name *asked = NULL, *reported = NULL;
    /* Open MPI marks the keys that have been read, so the program's own object is left alone. */
    if (has_info &&
        !(weir_mpi_ask(Info_dup, event->info, &copy) && (asked = keep_set(thread, copy))))
        return;
    if (weir_mpi_ask(File_get_info, file, &answer) && !weir_mpi_is(answer, WEIR_MPI_INFO_NULL))
        reported = keep_set(thread, answer);
    struct weir_name *function =
        weir_name_label(weir_call_spelling(event->call.id), WEIR_NEED_TOTALS);
    uint64_t hash =
        hash_name(hash_name(hash_name(hash_name(0, event->name), function), asked), reported);
    struct weir_cell *cell = cell_for(thread, hash, WEIR_HINTS);
    if (!cell || cell->slots[CELL_HINTS_CALLS]++)
        return;
    weir_cell_refer(cell, CELL_HINTS_FILE, event->name);
    weir_cell_refer(cell, CELL_HINTS_FUNCTION, function);
    weir_cell_refer(cell, CELL_HINTS_ASKED, asked);
    weir_cell_refer(cell, CELL_HINTS_REPORTED, reported);
    cell->slots[CELL_HINTS_F_START_TIMESTAMP] = (int64_t)event->call.start;
    const struct component *component = find_component(file);
    if (component) {
        weir_cell_refer(cell, CELL_HINTS_COMPONENT,
                        weir_name_label(component->name, WEIR_NEED_TOTALS));
        cell->slots[CELL_HINTS_RELEASE] = component->release;
    }
}

void weir_hints_note(const struct weir_file *event)
{
    bool has_info = weir_mpi_clean(event->info) && !weir_mpi_is(event->info, WEIR_MPI_INFO_NULL);
    if (!event->name || !(has_info || event->place))
        return;
    struct weir_thread *thread = weir_thread_enter(&has_info);
    if (!thread)
        return;
    if (weir_workspace(thread))
        record(thread, event, has_info);
    weir_thread_leave(thread);
}

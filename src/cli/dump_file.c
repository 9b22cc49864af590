/* --file: how many files were read, written and shared, with their bytes and greatest offset. */
#include "cli/dump.h"
#include "cli/dump_layer.h"

#include "base/index.h"
#include "base/vector.h"

#include <inttypes.h>
#include <stdlib.h>

/* The printed classes come first. The line of SHARED also takes in PARTLY_SHARED. */
enum class { TOTAL, READ_ONLY, WRITE_ONLY, READ_WRITE, UNIQUE, SHARED, PARTLY_SHARED, CLASSES };

static const char *const class_names[] = {"total",      "read_only", "write_only",
                                          "read_write", "unique",    "shared"};

struct file {
    int64_t bytes[WEIR_DIRECTIONS], max_offset;
    enum class sharing;
};

struct files {
    struct weir_dump *dump;
    struct weir_layer layer;
    struct weir_index ids;
    WEIR_VECTOR(struct file) list; /* for each of the ids */
};

struct tally {
    int64_t files, bytes, max_offset;
};

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static bool add_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct files *files = context;
    bool is_new;
    struct file *file = weir_index_item(&files->ids, &files->list, weir_cursor_id(row), &is_new);
    if (!file)
        return weir_dump_no_memory(files->dump, error);
    if (weir_cursor_rank(row) == WEIR_ALL_RANKS)
        file->sharing = SHARED;
    else if (file->sharing != SHARED)
        file->sharing = is_new ? UNIQUE : PARTLY_SHARED;
    const union weir_value *values = weir_cursor_values(row);
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        int max_byte = files->layer.max_byte[way];
        file->bytes[way] = weir_add_known(is_new ? WEIR_UNKNOWN : file->bytes[way],
                                          values[files->layer.bytes[way]].integer);
        file->max_offset =
            max_byte < 0 ? WEIR_UNKNOWN : greater(file->max_offset, values[max_byte].integer);
    }
    return true;
}

static void count_file(struct tally *tally, const struct file *file)
{
    int64_t bytes = weir_add_known(file->bytes[WEIR_READ], file->bytes[WEIR_WRITE]);
    tally->bytes = tally->files ? weir_add_known(tally->bytes, bytes) : bytes;
    tally->max_offset =
        tally->files++ ? greater(tally->max_offset, file->max_offset) : file->max_offset;
}

static void print_classes(const struct files *files, struct weir_text *out)
{
    struct tally tallies[CLASSES] = {{0}};
    for (size_t i = 0; i < files->list.count; i++) {
        const struct file *file = &files->list.items[i];
        bool is_read = file->bytes[WEIR_READ] > 0, is_written = file->bytes[WEIR_WRITE] > 0;
        count_file(&tallies[TOTAL], file);
        count_file(&tallies[file->sharing], file);
        if (is_read || is_written)
            count_file(&tallies[!is_written ? READ_ONLY : is_read ? READ_WRITE : WRITE_ONLY], file);
    }
    /* darshan-parser adds up even the two greatest offsets. */
    struct tally *shared = &tallies[SHARED], *partly = &tallies[PARTLY_SHARED];
    if (!shared->files)
        *shared = *partly;
    else if (partly->files)
        *shared = (struct tally){shared->files + partly->files,
                                 weir_add_known(shared->bytes, partly->bytes),
                                 weir_add_known(shared->max_offset, partly->max_offset)};

    weir_text_put_string(out, "\n# Files by class, with their count, bytes and greatest offset\n");
    for (int i = 0; i <= SHARED; i++)
        weir_text_print(out, "# %s: %" PRId64 " %" PRId64 " %" PRId64 "\n", class_names[i],
                        tallies[i].files, tallies[i].bytes, tallies[i].max_offset);
}

bool weir_dump_file(struct weir_dump *dump, const struct weir_section *section,
                    struct weir_error *error)
{
    struct files files = {.dump = dump};
    if (!weir_layer_find(section, &files.layer))
        return true;
    bool is_read = weir_section_visit(section, WEIR_RECORDS, add_row, &files, error);
    if (is_read)
        print_classes(&files, &dump->out);
    weir_index_free(&files.ids);
    free(files.list.items);
    return is_read;
}

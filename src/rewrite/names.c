/* The ids and names of the new log. */
#include "base/hash.h"
#include "log/reader.h"
#include "rewrite/rewrite.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

struct weir_identity *weir_rewrite_identity(struct weir_rewrite *rewrite, uint64_t id)
{
    size_t number = weir_index_find(&rewrite->ids, id);
    return number < rewrite->identities.count ? &rewrite->identities.items[number] : NULL;
}

/* An id that already has another name is another file's, so this one moves to an id of its own. */
static uint64_t claim(struct weir_rewrite *rewrite, uint64_t id, const char *name)
{
    uint64_t hash = name ? weir_hash_text(0, name, strlen(name)) | 1 : 0;
    struct weir_identity *held;
    while ((held = weir_rewrite_identity(rewrite, id)) && hash && held->name &&
           held->name != hash) {
        id = weir_hash_word(id + weir_record_id(name, strlen(name)));
        weir_rewrite_note(rewrite,
                          "the logs give one id to different names; the later have new ids");
    }
    if (!held && weir_index_add(&rewrite->ids, id) != WEIR_ABSENT)
        held = weir_vector_add(&rewrite->identities, 1);
    rewrite->lacks_memory |= !held;
    if (held) {
        held->name = hash ? hash : held->name;
        held->logs++;
    }
    return id;
}

static const char *disguised(struct weir_copy *copy, const char *name, size_t mount,
                             enum weir_names_kind kind)
{
    copy->name.count = 0;
    if (kind == WEIR_NAMES_TEXT)
        weir_disguise_text(copy->rewrite->disguise, name, &copy->name);
    else
        weir_disguise_path(copy->rewrite->disguise, name, mount, &copy->name);
    return copy->name.failed ? NULL : (const char *)copy->name.items;
}

/* One end of a pair is a rank, or a word such as `outside`. */
static const char *moved_rank(struct weir_copy *copy, const char *text, size_t length)
{
    if (!isdigit((unsigned char)*text))
        return weir_rewrite_text(copy->rewrite, "%.*s", (int)length, text);
    return weir_rewrite_text(copy->rewrite, "%" PRIu64,
                             (uint64_t)strtoull(text, NULL, 10) +
                                 (uint64_t)copy->input->first_rank);
}

/* A pair is named by its ranks. A communicator belongs to one job, so it gains `@` and that job's
 * first rank. Other names are returned as they are. */
static const char *moved_name(struct weir_copy *copy, const char *name,
                              const struct weir_module *module)
{
    const char *arrow = module->id == WEIR_PEER ? strstr(name, "->") : NULL;
    if (arrow)
        return weir_rewrite_text(copy->rewrite, "%s->%s",
                                 moved_rank(copy, name, (size_t)(arrow - name)),
                                 moved_rank(copy, arrow + 2, strlen(arrow + 2)));
    if (module->id != WEIR_COMM)
        return name;
    size_t stem = strcspn(name, "@");
    const char *first = name[stem] ? name + stem + 1 : "0";
    return weir_rewrite_text(copy->rewrite, "%.*s@%s", (int)stem, name,
                             moved_rank(copy, first, strlen(first)));
}

static uint64_t introduce(struct weir_copy *copy, uint64_t id, const struct weir_module *module)
{
    enum weir_names_kind kind = module->names;
    struct weir_rewrite *rewrite = copy->rewrite;
    const char *name = weir_log_find_name(copy->log, id), *mount = "";
    name = name && *name && strcmp(name, WEIR_UNNAMED) != 0 ? name : NULL;
    /* Older releases stored no name for this record, and Darshan's tools supply it. */
    if (!name && module->id == WEIR_BGQ)
        name = "darshan-bgq-record";
    const char *moved = name;
    if (name && copy->input->has_own_comms && module->id == WEIR_COMM)
        moved = weir_rewrite_text(rewrite, "%s of %" PRId64, name, copy->input->ranks);
    moved = name && copy->input->first_rank ? moved_name(copy, moved, module) : moved;
    size_t index = weir_log_find_mount(copy->log, id);
    if (index < copy->mounts.count) {
        mount = weir_log_mount_path(copy->log, index);
        rewrite->lacks_memory |=
            weir_index_add(&rewrite->used_mounts, copy->mounts.items[index]) == WEIR_ABSENT;
    }
    if (moved != name) {
        name = moved;
        id = weir_record_id(name, strlen(name));
    }
    /* A 2.x record has the end of its path and the key of its mount. Now the path tells the mount.
     */
    if (name && *mount && !copy->log->edition)
        name = weir_rewrite_text(rewrite, "%s%s%s", mount,
                                 mount[strlen(mount) - 1] == '/' ? "" : "/", name);
    if (rewrite->disguise && name && kind == WEIR_NAMES_WORD) {
        id = weir_record_id(name, strlen(name));
    } else if (rewrite->disguise) {
        id = weir_disguise_id(rewrite->disguise, id);
        name = name ? disguised(copy, name, strlen(mount), kind) : NULL;
    }
    id = claim(rewrite, id, name);
    if (name)
        weir_writer_add_name(rewrite->writer, id, name);
    return id;
}

uint64_t weir_copy_name(struct weir_copy *copy, uint64_t id, const struct weir_module *module)
{
    size_t number = weir_index_add(&copy->old_ids, id);
    if (number < copy->new_ids.count)
        return copy->new_ids.items[number];
    if (number != copy->new_ids.count || !weir_vector_add(&copy->new_ids, 1)) {
        copy->rewrite->lacks_memory = true;
        return 0;
    }
    return copy->new_ids.items[number] = introduce(copy, id, module);
}

/* A station's mark moves from the folder `awaited` to `arrived`. Whoever empties the first lists
 * the second in the file `roll`; whoever tires of waiting makes that file empty. It is made by a
 * link, so only one of them can. */
#include "station/roll.h"

#include "collect/listing.h"
#include "collect/sure.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

struct speaker {
    uint64_t tag;
    int64_t rank;
};
typedef WEIR_VECTOR(struct speaker) speaker_list;

struct name {
    char text[96];
};

static struct name name_of(const char *what, const struct weir_kinship *kinship)
{
    struct name name;
    sprintf(name.text, "%s-%016" PRIx64, what, kinship->launch);
    return name;
}

static struct name entry_in(const char *what, const struct weir_kinship *kinship, int32_t rank)
{
    struct name name = name_of(what, kinship);
    sprintf(name.text + strlen(name.text), "/%016" PRIx64 "-%d", kinship->tag, rank);
    return name;
}

bool weir_roll_enter(const struct weir_parts *parts, const struct weir_kinship *kinship)
{
    mkdirat(parts->fd, name_of("awaited", kinship).text, 0700);
    mkdirat(parts->fd, name_of("arrived", kinship).text, 0700);
    return weir_parts_mark(parts, entry_in("awaited", kinship, 0).text);
}

static bool take_speaker(void *speakers, const char *name)
{
    char *dash;
    uint64_t tag = strtoull(name, &dash, 16);
    *weir_append((speaker_list *)speakers) =
        (struct speaker){tag, strtoll(dash + !!*dash, NULL, 10)};
    return true;
}

static int by_rank(const void *a, const void *b)
{
    return WEIR_COMPARE(((const struct speaker *)a)->rank, ((const struct speaker *)b)->rank);
}

static void close_roll(const struct weir_parts *parts, const struct weir_kinship *kinship,
                       bool all_came)
{
    speaker_list speakers = {0};
    if (all_came &&
        !weir_list(parts->fd, name_of("arrived", kinship).text, take_speaker, &speakers))
        speakers.count = 0;
    weir_sort(&speakers, by_rank);
    struct name draft;
    sprintf(draft.text, "draft-%016" PRIx64, kinship->tag);
    int fd = openat(parts->fd, draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    ssize_t size = (ssize_t)(speakers.count * sizeof *speakers.items);
    bool is_written = fd >= 0 && (!size || write(fd, speakers.items, (size_t)size) == size);
    if (fd >= 0 && close(fd) == 0 && is_written)
        (void)!linkat(parts->fd, draft.text, parts->fd, name_of("roll", kinship).text, 0);
    unlinkat(parts->fd, draft.text, 0);
    free(speakers.items);
}

static void close_if_last(const struct weir_parts *parts, const struct weir_kinship *kinship)
{
    if (unlinkat(parts->fd, name_of("awaited", kinship).text, AT_REMOVEDIR) == 0)
        close_roll(parts, kinship, true);
}

void weir_roll_leave(const struct weir_parts *parts, const struct weir_kinship *kinship)
{
    if (unlinkat(parts->fd, entry_in("awaited", kinship, 0).text, 0) == 0)
        close_if_last(parts, kinship);
}

/* Opening the folder makes NFS look again for a name that it found missing. */
static int open_roll(const struct weir_parts *parts, const struct weir_kinship *kinship)
{
    int folder = openat(parts->fd, ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    int fd = openat(folder, name_of("roll", kinship).text, O_RDONLY | O_CLOEXEC);
    close(folder);
    return fd;
}

static int await_roll(const struct weir_parts *parts, const struct weir_kinship *kinship)
{
    int fd;
    uint64_t start = weir_clock_nanoseconds(), waited = 0;
    for (; (fd = open_roll(parts, kinship)) < 0 && waited < WEIR_ROLL_SECONDS * 1000000000ULL;
         waited = weir_clock_nanoseconds() - start)
        usleep((useconds_t)(200 + waited / 8000));
    if (fd >= 0)
        return fd;
    close_roll(parts, kinship, false);
    return open_roll(parts, kinship);
}

/* A roll without this station was closed before it came, or is an earlier launch's. */
void weir_roll_answer(const struct weir_parts *parts, const struct weir_kinship *kinship,
                      int32_t rank, int fd)
{
    if (renameat(parts->fd, entry_in("awaited", kinship, 0).text, parts->fd,
                 entry_in("arrived", kinship, rank).text) != 0)
        return;
    close_if_last(parts, kinship);
    int roll = await_roll(parts, kinship);
    FILE *file = roll < 0 ? NULL : fdopen(roll, "r");
    if (!file)
        return;
    WEIR_VECTOR(int32_t) ranks = {0};
    bool is_listed = false;
    for (struct speaker speaker; fread(&speaker, sizeof speaker, 1, file) == 1;) {
        is_listed |= speaker.tag == kinship->tag;
        *weir_append(&ranks) = (int32_t)speaker.rank;
    }
    if (is_listed && !ferror(file))
        (void)!write(fd, ranks.items, ranks.count * sizeof *ranks.items);
    fclose(file);
    free(ranks.items);
}

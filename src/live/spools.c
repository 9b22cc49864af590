/* Reads a job's spools: that of a running process at every snapshot, and then once more. */
#include "live/reading.h"

#include "collect/program.h"
#include "collect/store.h"
#include "weir/format.h"

#include <sys/stat.h>

struct round {
    struct weir_live_job *job;
    struct weir_index numbers; /* of its processes */
    int64_t unreadable;
};

static void forget_cells(struct weir_live_process *process)
{
    weir_index_free(&process->cell_numbers);
    free(process->cells.items);
    process->cell_numbers = (struct weir_index){0};
    memset(&process->cells, 0, sizeof process->cells);
}

void weir_live_process_free(struct weir_live_process *process)
{
    forget_cells(process);
    weir_live_call_clear(&process->call);
    free(process->memberships.items);
    free(process->command);
}

static void identify(struct weir_look *look)
{
    struct weir_live_process *process = look->process;
    const struct weir_image *image = &look->image;
    const struct weir_command_block *command =
        process->command ? NULL : weir_view_first(&look->view, WEIR_BLOCK_COMMAND);
    if (command)
        process->command = weir_sure(
            strndup(command->text, weir_view_text_length(&command->block, command->text)));
    process->start = image->start;
    process->pid = image->pid;
    process->parent_pid = image->parent_pid;
    process->rank = image->rank;
    process->ranks = image->rank >= 0 && image->rank < image->ranks ? image->ranks : 0;
    process->is_launcher =
        !process->ranks && process->command && weir_is_launcher(process->command);
}

/* A script's ended commands only add to the totals, so they take no place among the processes. */
static void look_at(struct round *round, struct weir_look *look, bool live)
{
    struct weir_live_job *job = round->job;
    uint64_t key = weir_spool_key(look->image.pid, look->image.start);
    if (weir_index_find(&job->settled, key) != WEIR_ABSENT)
        return;
    struct weir_live_process passing = {0};
    bool stays = live || look->image.ranks || weir_index_find(&round->numbers, key) != WEIR_ABSENT;
    look->process =
        stays ? weir_sure(weir_index_item(&round->numbers, &job->processes, key, NULL)) : &passing;
    look->process->key = key;
    look->process->is_running = live;
    identify(look);
    if (!look->process->is_launcher)
        weir_live_count(look);
    weir_memberships_read(&look->view, &look->image, &look->process->memberships);
    if (live) {
        weir_live_read_call(look);
    } else {
        weir_number_in(&job->settled, key);
        forget_cells(look->process);
        /* It may have ended and been packed since this snapshot read its call. */
        weir_live_call_clear(&look->process->call);
    }
    weir_live_process_free(&passing);
    look->process = NULL;
}

static void take(void *context, const struct weir_spool *spool)
{
    struct round *round = context;
    struct weir_look look = {.job = round->job, .bytes = spool->bytes};
    weir_view_open(&look.view, spool->bytes, spool->size);
    const struct weir_image *image = weir_view_first(&look.view, WEIR_BLOCK_IMAGE);
    if (image) {
        look.image = *image;
        look_at(round, &look, spool->live);
    } else if (!spool->live && spool->size > 0 && spool->bytes[0] && !look.view.chunks.count) {
        round->unreadable++;
    }
    weir_view_close(&look.view);
    free(look.threads.items);
    free(look.comms.items);
}

static bool take_loose(void *context, const char *name, int fd, bool live)
{
    struct round *round = context;
    struct weir_spool spool = weir_spool_named(name, live);
    struct stat info;
    if (weir_index_find(&round->job->settled, weir_spool_key(spool.pid, spool.start)) !=
            WEIR_ABSENT ||
        fstat(fd, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size == 0)
        return true;
    /* A new spool is locked before it gets its first bytes, so only now is the lock telling. */
    spool.live = live || weir_spool_is_live(fd);
    spool.size = (size_t)info.st_size;
    if ((spool.bytes = weir_live_map(fd, spool.size))) {
        take(round, &spool);
        weir_live_unmap();
    } else {
        round->unreadable++;
    }
    return true;
}

void weir_live_read_spools(struct weir_live_job *job)
{
    struct round round = {.job = job};
    weir_each (process, &job->processes) {
        weir_number_in(&round.numbers, process->key);
        weir_live_call_clear(&process->call);
        process->is_running = false;
    }
    /* In this order, a spool that is being packed is found in one place at least. */
    weir_folder_visit(&job->folder, take_loose, &round);
    weir_store_read_pack(&job->folder, take, &round, &job->packed);
    weir_index_free(&round.numbers);
    if (round.unreadable)
        weir_live_note(&job->notes, "unreadable",
                       weir_live_text("Spools that cannot be read, and are left out: %s",
                                      weir_format_count(round.unreadable).text));
}

/* Sends names and records to the Darshan part or the trailer, holds them to the rules of Darshan's
 * tools, and writes the two parts out. */
#include "log/writer.h"

#include "base/index.h"
#include "base/vector.h"
#include "log/darshan_writer.h"
#include "log/fit.h"
#include "log/trailer_writer.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_MEMORY "out of memory"

struct weir_writer {
    struct weir_darshan_writer darshan;
    struct weir_trailer_writer *trailer;
    struct weir_table_writer *tables[WEIR_TABLES];
    struct weir_index named;
    WEIR_VECTOR(uint64_t) early_ids; /* of records that came before their names */
    int64_t highest_rank;
    struct weir_darshan_heat heat; /* the shape that all heat maps must share */
    const char *problem;
};

struct weir_writer *weir_writer_new(struct weir_error *error)
{
    struct weir_writer *writer = calloc(1, sizeof *writer);
    if (writer && (writer->trailer = weir_trailer_writer_new()))
        return writer;
    free(writer);
    weir_fail_memory(error);
    return NULL;
}

static void add_row(struct weir_writer *writer, int table, const union weir_value *row)
{
    if (!writer->tables[table]) {
        char name[WEIR_LONGEST_TABLE_NAME];
        struct weir_layout layout;
        weir_table_name(table, name);
        weir_table_layout(table, &layout);
        writer->tables[table] = weir_trailer_writer_table(writer->trailer, name, &layout);
    }
    if (writer->tables[table])
        weir_table_writer_add(writer->tables[table], row);
    else
        writer->problem = NO_MEMORY;
}

void weir_writer_add_name(struct weir_writer *writer, uint64_t id, const char *name)
{
    size_t known = writer->named.count, number = weir_index_add(&writer->named, id);
    if (number == WEIR_ABSENT)
        writer->problem = NO_MEMORY;
    if (number != known)
        return;
    char fitted[WEIR_DARSHAN_LONGEST_NAME + 1];
    if (!weir_fit_name(name, fitted))
        add_row(writer, WEIR_TABLE_NAME,
                (union weir_value[]){{.integer = (int64_t)id}, {.text = name}});
    weir_darshan_writer_put(&writer->darshan, WEIR_REGION_NAMES, &id, sizeof id);
    weir_darshan_writer_put(&writer->darshan, WEIR_REGION_NAMES, fitted, strlen(fitted) + 1);
}

static void note_record(struct weir_writer *writer, uint64_t id, int64_t rank)
{
    if (rank < WEIR_ALL_RANKS || rank == INT64_MAX)
        writer->problem = "a record has an impossible rank";
    else if (rank > writer->highest_rank)
        writer->highest_rank = rank;
    if (weir_index_find(&writer->named, id) != WEIR_ABSENT)
        return;
    uint64_t *early = weir_vector_add(&writer->early_ids, 1);
    if (early)
        *early = id;
    else
        writer->problem = NO_MEMORY;
}

static void put(struct weir_writer *writer, int slot, const void *data, size_t size)
{
    weir_darshan_writer_put(&writer->darshan, WEIR_REGION_SLOTS + slot, data, size);
}

static void fill_row(const struct weir_record *record, union weir_value *row)
{
    row[WEIR_KEY_ID].integer = (int64_t)record->id;
    row[WEIR_KEY_RANK].integer = record->rank;
    memcpy(row + WEIR_KEYS, record->values, (size_t)record->module->counter_count * sizeof *row);
}

void weir_writer_add_record(struct weir_writer *writer, const struct weir_record *record)
{
    const struct weir_module *module = record->module;
    union weir_value row[WEIR_MOST_COLUMNS];
    note_record(writer, record->id, record->rank);
    fill_row(record, row);
    /* From the id on, a row is also a Darshan record. */
    if (module->id == WEIR_HEATMAP)
        writer->problem = "a heat map was given without its bins";
    else if (module->slot < 0)
        add_row(writer, WEIR_TABLE_RECORDS + (int)module->id, row + WEIR_KEY_ID);
    else
        put(writer, module->slot, row + WEIR_KEY_ID,
            sizeof(struct weir_darshan_base) + (size_t)module->counter_count * sizeof *row);
}

void weir_writer_add_detail(struct weir_writer *writer, int64_t process,
                            const struct weir_record *record)
{
    union weir_value row[WEIR_MOST_COLUMNS];
    note_record(writer, record->id, record->rank);
    row[WEIR_KEY_PROCESS].integer = process;
    fill_row(record, row);
    add_row(writer, WEIR_TABLE_DETAIL + (int)record->module->id, row);
}

void weir_writer_add_heatmap(struct weir_writer *writer, const struct weir_heatmap *heatmap)
{
    struct weir_darshan_heat *heat = &writer->heat;
    if (heat->bin_count == 0)
        *heat = (struct weir_darshan_heat){heatmap->bin_width, heatmap->bin_count, {0}};
    if (heatmap->bin_count < 1 || heatmap->bin_count > WEIR_DARSHAN_MOST_BINS) {
        writer->problem = "a heat map has no bins, or more than Darshan's tools can hold";
    } else if (heatmap->bin_width != heat->bin_width || heatmap->bin_count != heat->bin_count) {
        writer->problem = "heat maps differ in the width or number of their bins";
    } else {
        int slot = weir_modules[WEIR_HEATMAP].slot;
        struct weir_darshan_base base = {heatmap->id, heatmap->rank};
        note_record(writer, base.id, base.rank);
        put(writer, slot, &base, sizeof base);
        put(writer, slot, heat, sizeof *heat);
        put(writer, slot, heatmap->bins[WEIR_WRITE], (size_t)heat->bin_count * sizeof(int64_t));
        put(writer, slot, heatmap->bins[WEIR_READ], (size_t)heat->bin_count * sizeof(int64_t));
    }
}

static void add_exact_job(struct weir_writer *writer, const struct weir_job *job)
{
    add_row(writer, WEIR_TABLE_JOB,
            (union weir_value[]){{.text = job->command}, {.text = job->metadata}});
    for (size_t i = 0; i < job->mount_count; i++)
        add_row(writer, WEIR_TABLE_MOUNT,
                (union weir_value[]){{.text = job->mounts[i].path}, {.text = job->mounts[i].type}});
}

static bool finish_darshan(struct weir_writer *writer, const struct weir_job *job,
                           struct weir_error *error)
{
    struct weir_darshan_job fitted;
    if (!weir_fit_job(job, &fitted))
        add_exact_job(writer, job);
    /* Stock tools abort on a rank past the job's count, and on a record with no name. */
    if (fitted.ranks <= writer->highest_rank)
        fitted.ranks = writer->highest_rank + 1;
    for (size_t i = 0; i < writer->early_ids.count; i++)
        weir_writer_add_name(writer, writer->early_ids.items[i], "<UNNAMED>");
    if (!weir_darshan_writer_finish(&writer->darshan, &fitted))
        writer->problem = NO_MEMORY;
    return !writer->problem || weir_fail(error, "%s", writer->problem);
}

static bool write_all(int fd, const struct weir_bytes *bytes, struct weir_error *error)
{
    for (size_t done = 0; done < bytes->count;) {
        ssize_t written = write(fd, bytes->items + done, bytes->count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return weir_fail_errno(error, "cannot write the log");
    }
    return true;
}

bool weir_writer_finish(struct weir_writer *writer, const struct weir_job *job, int fd,
                        struct weir_error *error)
{
    if (!finish_darshan(writer, job, error))
        return false;
    uint64_t length = 0;
    uint32_t crc = 0;
    for (int i = 0; i < WEIR_REGIONS; i++) {
        const struct weir_bytes *region = &writer->darshan.stored[i];
        if (region->count == 0)
            continue;
        if (!write_all(fd, region, error))
            return false;
        crc = libdeflate_crc32(crc, region->items, region->count);
        length += region->count;
    }
    const struct weir_bytes *trailer =
        weir_trailer_writer_finish(writer->trailer, length, crc, error);
    return trailer && write_all(fd, trailer, error);
}

void weir_writer_free(struct weir_writer *writer)
{
    if (!writer)
        return;
    weir_darshan_writer_free(&writer->darshan);
    weir_trailer_writer_free(writer->trailer);
    weir_index_free(&writer->named);
    free(writer->early_ids.items);
    free(writer);
}

/* Sends names and records to the Darshan part or the trailer, and holds them to the rules of
 * Darshan's tools. */
#include "log/writer.h"

#include "base/index.h"
#include "base/vector.h"
#include "log/fit.h"
#include "log/row_writer.h"
#include "log/trace_writer.h"
#include "log/trailer_writer.h"

#include <stdlib.h>
#include <string.h>

#define NO_MEMORY "out of memory"

struct weir_writer {
    struct weir_row_writer rows;
    struct weir_trailer_writer *trailer;
    struct weir_trace_writer *trace;
    struct weir_index named;
    WEIR_VECTOR(uint64_t) early_ids; /* of records that came before their names */
    int64_t highest_rank;
    bool omits_trailer, has_altered_text;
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

void weir_writer_omit_trailer(struct weir_writer *writer)
{
    writer->omits_trailer = true;
}

static void complain(struct weir_writer *writer, const char *problem)
{
    writer->problem = writer->problem ? writer->problem : problem;
}

static void add_row(struct weir_writer *writer, int table, const union weir_value *row)
{
    writer->has_altered_text |= table < WEIR_TABLE_RECORDS;
    if (!writer->omits_trailer)
        weir_trailer_writer_add(writer->trailer, table, row);
}

struct weir_trace_writer *weir_writer_trace(struct weir_writer *writer, const char *folder,
                                            struct weir_error *error)
{
    if (!writer->trace && !(writer->trace = weir_trace_writer_new(folder)))
        weir_fail_memory(error);
    return writer->trace;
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
    weir_darshan_writer_put(&writer->rows.darshan, WEIR_REGION_NAMES, &id, sizeof id);
    weir_darshan_writer_put(&writer->rows.darshan, WEIR_REGION_NAMES, fitted, strlen(fitted) + 1);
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

/* Only a table of detail has the first column. */
static void add_to_trailer(struct weir_writer *writer, int tables, int64_t process,
                           const struct weir_record *record)
{
    union weir_value row[WEIR_MOST_COLUMNS];
    row[WEIR_KEY_PROCESS].integer = process;
    row[WEIR_KEY_ID].integer = (int64_t)record->id;
    row[WEIR_KEY_RANK].integer = record->rank;
    memcpy(row + WEIR_KEYS, record->values, (size_t)record->module->counter_count * sizeof *row);
    add_row(writer, tables + (int)record->module->id, row + (tables == WEIR_TABLE_RECORDS));
}

void weir_writer_add_listed(struct weir_writer *writer, const struct weir_record *record,
                            const struct weir_numbers *lists)
{
    note_record(writer, record->id, record->rank);
    if (record->module->slot < 0)
        add_to_trailer(writer, WEIR_TABLE_RECORDS, WEIR_UNKNOWN, record);
    else
        complain(writer, weir_row_writer_add(&writer->rows, record, lists));
}

void weir_writer_add_record(struct weir_writer *writer, const struct weir_record *record)
{
    weir_writer_add_listed(writer, record, NULL);
}

void weir_writer_begin_dxt(struct weir_writer *writer, const struct weir_dxt_record *record,
                           uint64_t id, bool is_partial)
{
    bool is_posix = strcmp(record->module, weir_modules[WEIR_DXT_POSIX].name) == 0;
    const struct weir_module *module = &weir_modules[is_posix ? WEIR_DXT_POSIX : WEIR_DXT_MPIIO];
    if (is_partial)
        weir_writer_mark_partial(writer, module);
    union weir_value values[DXT_POSIX_COUNTERS] = {
        [DXT_POSIX_HOSTNAME].text = record->host,
        [DXT_POSIX_WRITE_COUNT].integer = record->counts[WEIR_WRITE],
        [DXT_POSIX_READ_COUNT].integer = record->counts[WEIR_READ],
    };
    weir_writer_add_record(writer, &(struct weir_record){module, id, record->rank, values});
}

void weir_writer_add_events(struct weir_writer *writer, const struct weir_trace_event *events,
                            size_t count)
{
    complain(writer, weir_row_writer_events(&writer->rows, events, count));
}

void weir_writer_spill_events(struct weir_writer *writer, const char *folder)
{
    for (int i = 0; i < WEIR_MODULES; i++)
        if (weir_modules[i].shape == WEIR_SHAPE_TRACE)
            writer->rows.darshan.spills[WEIR_REGION_SLOTS + weir_modules[i].slot].folder = folder;
}

void weir_writer_mark_partial(struct weir_writer *writer, const struct weir_module *module)
{
    writer->rows.darshan.partial |= module->slot < 0 ? 0 : 1ULL << module->slot;
}

void weir_writer_add_detail(struct weir_writer *writer, int64_t process,
                            const struct weir_record *record)
{
    note_record(writer, record->id, record->rank);
    add_to_trailer(writer, WEIR_TABLE_DETAIL, process, record);
}

void weir_writer_add_heatmap(struct weir_writer *writer, const struct weir_heatmap *heatmap)
{
    size_t count = (size_t)heatmap->bin_count;
    struct weir_record record = {&weir_modules[WEIR_HEATMAP], heatmap->id, heatmap->rank,
                                 &(union weir_value){.real = heatmap->bin_width}};
    weir_writer_add_listed(
        writer, &record,
        (struct weir_numbers[]){{heatmap->bins[0], count}, {heatmap->bins[1], count}});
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
    if (!weir_fit_job(job, !writer->omits_trailer, &fitted))
        add_exact_job(writer, job);
    /* Stock tools abort on a rank past the job's count, and on a record with no name. */
    if (fitted.ranks <= writer->highest_rank)
        fitted.ranks = writer->highest_rank + 1;
    for (size_t i = 0; i < writer->early_ids.count; i++)
        weir_writer_add_name(writer, writer->early_ids.items[i], WEIR_UNNAMED);
    complain(writer, weir_row_writer_finish(&writer->rows, &fitted));
    return !writer->problem || weir_fail(error, "%s", writer->problem);
}

bool weir_writer_finish(struct weir_writer *writer, const struct weir_job *job, int fd,
                        struct weir_error *error)
{
    uint64_t length;
    uint32_t crc;
    if (writer->trace)
        complain(writer,
                 weir_trace_writer_finish(writer->trace, writer->trailer, &writer->highest_rank));
    if (!finish_darshan(writer, job, error) ||
        !weir_darshan_writer_write(&writer->rows.darshan, fd, &length, &crc, error))
        return false;
    return writer->omits_trailer ||
           weir_trailer_writer_write(writer->trailer, length, crc, fd, error);
}

bool weir_writer_altered_text(const struct weir_writer *writer)
{
    return writer->has_altered_text;
}

void weir_writer_free(struct weir_writer *writer)
{
    if (!writer)
        return;
    weir_row_writer_free(&writer->rows);
    weir_trailer_writer_free(writer->trailer);
    weir_trace_writer_free(writer->trace);
    weir_index_free(&writer->named);
    free(writer->early_ids.items);
    free(writer);
}

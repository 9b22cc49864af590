/* Datatypes of such short pieces that MPI spends its time on walking them. */
#include "analysis/findings/messages.h"
#include "analysis/scan.h"
#include "base/error.h"
#include "weir/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A piece can cost a miss in every cache, and in a view a list entry that ranks exchange. */
#define MOST_SECONDS_A_PIECE 50e-9
#define MOST_SECONDS_A_PIECE_OF_A_VIEW 1e-6

enum { SHORT_PIECE = 64, SHORT_PIECE_OF_A_VIEW = 16, LEAST_PIECES_A_USE = 64 };

struct type_row {
    int64_t key, family, size, pieces, uses, bytes;
    const char *combiner;
};

/* The types of short pieces that differ only in their place, added up over ranks. */
struct family {
    const char *combiner;
    double piece, pieces, bytes; /* the mean length of one; and what passed through buffers */
};

struct search {
    struct weir_inquiry *inquiry;
    struct type_row type;
    int64_t filetype;
    int extent, file; /* counters that may be negative, which a scan drops */
    struct weir_index numbers, keys, judged_files;
    WEIR_VECTOR(struct family) families;
    WEIR_VECTOR(size_t) family_of_key;
};

static bool take_type(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct search *search = context;
    const struct type_row *type = &search->type;
    double piece = weir_ratio((double)type->size, (double)type->pieces);
    /* Items of one piece lie apart if their extent says so. */
    bool has_gaps =
        type->pieces > 1 ||
        (search->extent >= 0 && weir_cursor_values(cursor)[search->extent].integer != type->size);
    if (piece <= 0 || piece > SHORT_PIECE || !has_gaps)
        return true;
    bool is_new;
    struct family *family =
        weir_index_item(&search->numbers, &search->families, (uint64_t)type->family, &is_new);
    size_t *number =
        weir_index_item(&search->keys, &search->family_of_key, (uint64_t)type->key, NULL);
    if (!family || !number)
        return weir_fail_memory(error);
    *number = (size_t)(family - search->families.items);
    if (is_new)
        *family =
            (struct family){weir_inquiry_text(search->inquiry, "%s", type->combiner), piece, 0, 0};
    if (type->uses > 0 && (double)type->bytes / piece >= LEAST_PIECES_A_USE * (double)type->uses) {
        family->pieces += (double)type->bytes / piece;
        family->bytes += (double)type->bytes;
    }
    return true;
}

static void judge_buffers(const struct search *search, double available)
{
    struct weir_inquiry *inquiry = search->inquiry;
    const struct weir_study *study = inquiry->study;
    const struct family *chief = NULL;
    double ranks = (double)study->summary.ranks, pieces = 0, bytes = 0, all_bytes = 0;
    for (size_t i = 0; i < search->families.count; i++) {
        const struct family *family = &search->families.items[i];
        pieces += family->pieces;
        bytes += family->bytes;
        chief = family->pieces > (chief ? chief->pieces : 0) ? family : chief;
    }
    for (size_t i = 0; i < study->ranks.each.count; i++)
        all_bytes += (double)study->ranks.each.items[i].exchange.bytes;
    if (!chief || all_bytes <= 0)
        return;
    struct weir_finding finding =
        weir_finding_of(fmin(available - all_bytes / ranks / WEIR_MESSAGE_BYTES_PER_SECOND,
                             pieces * fmin(all_bytes / bytes, 1) / ranks * MOST_SECONDS_A_PIECE));
    for (size_t i = 0; i < study->summary.call_count && !finding.site; i++)
        if ((double)study->summary.calls[i].bytes >= chief->bytes / 4)
            finding.site = study->summary.calls[i].site;
    finding.text = weir_inquiry_text(inquiry, "%s passed through a %s datatype in %s pieces of %s.",
                                     weir_format_bytes(chief->bytes).text, chief->combiner,
                                     weir_format_count((int64_t)fmin(chief->pieces, 9e18)).text,
                                     weir_format_bytes(chief->piece).text);
    finding.change = "Lay the data out, or split the domain, so that what is sent is contiguous. "
                     "Failing that, pack it in the loop that computes it. `weir show types` draws "
                     "the type.";
    weir_inquiry_report(inquiry, finding);
}

/* Only the costliest files can matter, and they come first. */
static const struct weir_file *find_file(const struct weir_study *study, uint64_t id)
{
    for (size_t i = 0; i < study->summary.file_count; i++)
        if (study->files.each.items[i].id == id)
            return &study->files.each.items[i];
    return NULL;
}

static bool take_view(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct search *search = context;
    struct weir_study *study = search->inquiry->study;
    size_t key = weir_index_find(&search->keys, (uint64_t)search->filetype);
    const struct weir_file *file =
        find_file(study, (uint64_t)weir_cursor_values(cursor)[search->file].integer);
    if (key == WEIR_ABSENT || !file ||
        weir_index_find(&search->judged_files, file->id) != WEIR_ABSENT)
        return true;
    const struct family *family = &search->families.items[search->family_of_key.items[key]];
    if (family->piece > SHORT_PIECE_OF_A_VIEW)
        return true;
    double pieces = (double)weir_both_ways(file->bytes[WEIR_LAYER_MPIIO]) / family->piece;
    double above = weir_tasks_total(file->stack.layers[WEIR_LAYER_MPIIO]) -
                   weir_tasks_total(file->stack.beneath);
    struct weir_finding finding = weir_finding_of(
        fmin(above, pieces * MOST_SECONDS_A_PIECE_OF_A_VIEW) / (double)study->summary.ranks);
    finding.file = weir_file_name(study->log, file->id, &study->prose);
    finding.text = weir_study_text(
        study, "The %s view of %s cuts its data into about %s pieces of %s.", family->combiner,
        finding.file, weir_format_count((int64_t)fmin(pieces, 9e18)).text,
        weir_format_bytes(family->piece).text);
    finding.change = "Give each rank long runs of the file: split the array along its slowest "
                     "dimension, or move it there with MPI_Alltoallv first.";
    weir_inquiry_report(search->inquiry, finding);
    return weir_index_add(&search->judged_files, file->id) != WEIR_ABSENT ||
           weir_fail_memory(error);
}

bool weir_find_fragmented_datatype(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_field type_fields[] = {
        WEIR_FIELD("KEY", type_row, key),           WEIR_FIELD("FAMILY", type_row, family),
        WEIR_FIELD("SIZE", type_row, size),         WEIR_FIELD("PIECES", type_row, pieces),
        WEIR_FIELD("USES", type_row, uses),         WEIR_FIELD("BYTES", type_row, bytes),
        WEIR_FIELD("COMBINER", type_row, combiner), {0},
    };
    static const struct weir_field view_fields[] = {WEIR_FIELD("FILETYPE", search, filetype), {0}};
    const struct weir_log *log = inquiry->study->log;
    struct search search = {
        .inquiry = inquiry,
        .extent = weir_scan_integer(log, "TYPE", "_EXTENT"),
        .file = weir_scan_integer(log, "VIEW", "_FILE"),
    };
    struct weir_scan types = {"TYPE",       "TYPE_",   WEIR_RECORDS, type_fields,
                              &search.type, take_type, &search};
    struct weir_scan views = {"VIEW",  "VIEW_",   WEIR_RECORDS, view_fields,
                              &search, take_view, &search};
    bool is_read = weir_scan_run(log, &types, error) &&
                   (search.file < 0 || !search.keys.count || weir_scan_run(log, &views, error));
    if (is_read)
        judge_buffers(&search, weir_study_exchange_seconds(inquiry->study));
    weir_index_free(&search.numbers);
    weir_index_free(&search.keys);
    weir_index_free(&search.judged_files);
    free(search.families.items);
    free(search.family_of_key.items);
    return is_read;
}

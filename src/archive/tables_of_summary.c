/* The tables `findings`, `layers` and `notes`: the lists of a summary. */
#include "archive/rows.h"

static const struct weir_sql_column finding_columns[] = {
    WEIR_INTEGER("position", "From 1, for the job's finding with the most seconds."),
    WEIR_TEXT("kind", "A stable word, such as small-requests."),
    WEIR_REAL("seconds", "The wall time at stake. One job's findings may overlap: never add them."),
    WEIR_REAL("share", "The same, as a fraction of the wall time."),
    WEIR_TEXT("text", "What happened."),
    WEIR_TEXT("change", "What to do about it."),
    WEIR_TEXT("file", "The file that shows it, or a pattern with stars."),
    WEIR_TEXT("dataset", "The dataset or variable that shows it."),
    WEIR_TEXT("site", "The place in the program that shows it."),
    WEIR_INTEGER("rank", "The rank that shows it."),
    {0},
};

static bool fill_findings(struct weir_rows_out *out, struct weir_error *error)
{
    const struct weir_summary *summary = weir_rows_summary(out, error);
    for (size_t i = 0; summary && i < summary->finding_count; i++) {
        const struct weir_finding *finding = &summary->findings[i];
        weir_rows_integer(out, (int64_t)i + 1);
        weir_rows_text(out, finding->kind);
        weir_rows_amount(out, finding->seconds);
        weir_rows_amount(out, finding->share);
        weir_rows_text(out, finding->text);
        weir_rows_text(out, finding->change);
        weir_rows_text(out, finding->file);
        weir_rows_text(out, finding->dataset);
        weir_rows_text(out, finding->site);
        weir_rows_count(out, finding->rank);
        if (!weir_rows_end(out, error))
            return false;
    }
    return summary;
}

static const struct weir_sql_column layer_columns[] = {
    WEIR_TEXT("layer", "Such as POSIX or MPI-IO. Layers can lie on each other: never add them."),
    WEIR_INTEGER("opens", "Files opened."),
    WEIR_INTEGER("reads", "Calls that read."),
    WEIR_INTEGER("bytes_read", "What they moved."),
    WEIR_REAL("read_seconds", "Their time, added up over processes."),
    WEIR_REAL("read_rate", "All those bytes, over the seconds that moving them took."),
    WEIR_INTEGER("writes", "Calls that wrote."),
    WEIR_INTEGER("bytes_written", "What they moved."),
    WEIR_REAL("write_seconds", "Their time, added up over processes."),
    WEIR_REAL("write_rate", "All those bytes, over the seconds that moving them took."),
    WEIR_REAL("metadata_seconds", "The time of other calls, added up over processes."),
    {0},
};

static bool fill_layers(struct weir_rows_out *out, struct weir_error *error)
{
    const struct weir_summary *summary = weir_rows_summary(out, error);
    for (size_t i = 0; summary && i < summary->layer_count; i++) {
        const struct weir_summary_layer *layer = &summary->layers[i];
        weir_rows_text(out, layer->name);
        weir_rows_count(out, layer->opens);
        for (int way = 0; way < WEIR_DIRECTIONS; way++) {
            weir_rows_count(out, layer->calls[way]);
            weir_rows_count(out, layer->bytes[way]);
            weir_rows_amount(out, layer->seconds[way]);
            weir_rows_amount(out, layer->rate[way]);
        }
        weir_rows_amount(out, layer->seconds[WEIR_TASK_METADATA]);
        if (!weir_rows_end(out, error))
            return false;
    }
    return summary;
}

static const struct weir_sql_column note_columns[] = {
    WEIR_TEXT("kind", "A stable word."),
    WEIR_TEXT("text", "The note."),
    {0},
};

static bool fill_notes(struct weir_rows_out *out, struct weir_error *error)
{
    const struct weir_summary *summary = weir_rows_summary(out, error);
    for (size_t i = 0; summary && i < summary->note_count; i++) {
        weir_rows_text(out, summary->notes[i].kind);
        weir_rows_text(out, summary->notes[i].text);
        if (!weir_rows_end(out, error))
            return false;
    }
    return summary;
}

void weir_tables_of_summary(struct weir_tables *catalog)
{
    static const struct weir_sql_table
        findings = {"findings", "What to change, as in the summary.", .fill = fill_findings},
        layers = {"layers", "The totals of each I/O interface in use.", .fill = fill_layers},
        notes = {"notes", "What the log cannot tell, as in the summary.", .fill = fill_notes};
    weir_tables_add_table(catalog, findings, finding_columns);
    weir_tables_add_table(catalog, layers, layer_columns);
    weir_tables_add_table(catalog, notes, note_columns);
}

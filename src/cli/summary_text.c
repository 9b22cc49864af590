/* A summary as one screen of text. */
#include "base/amount.h"
#include "base/terminal.h"
#include "cli/summary_views.h"
#include "weir/format.h"

#include <inttypes.h>

enum { SHOWN_ROWS = 6, SHOWN_STEPS = 4, MANY_OPENS = 100, COMMAND_ROOM = 160 };

static struct weir_quantity size(int64_t bytes)
{
    return weir_format_bytes((double)bytes);
}

static struct weir_quantity size_or_dash(int64_t bytes)
{
    return bytes ? size(bytes) : (struct weir_quantity){"-"};
}

static void put_job(const struct weir_summary *summary, FILE *out)
{
    fprintf(out, "Job       %s", weir_format_duration(summary->wall_seconds).text);
    if (summary->has_ranks)
        fprintf(out, ", %s rank%s", weir_format_count(summary->ranks).text,
                summary->ranks == 1 ? "" : "s");
    else if (summary->processes >= 0)
        fprintf(out, ", %s process%s", weir_format_count(summary->processes).text,
                summary->processes == 1 ? "" : "es");
    if (summary->hosts > 1)
        fprintf(out, " on %s hosts", weir_format_count(summary->hosts).text);
    if (summary->step_count)
        fprintf(out, ", %s steps", weir_format_count((int64_t)summary->step_count).text);
    if (summary->status > 0)
        fprintf(out, ", exit status %" PRId64, summary->status);
    fputs(summary->is_unfinished ? ", unfinished\n" : "\n", out);
}

static bool is_idle(const struct weir_summary_layer *layer, enum weir_direction direction)
{
    return layer->bytes[direction] <= 0 && layer->calls[direction] == 0;
}

static bool has_accesses(const struct weir_summary_layer *layer, enum weir_direction direction)
{
    return layer->bytes[direction] > 0 || layer->calls[direction] > 0;
}

static void put_flow(const char *bytes, const char *rate, const char *calls, FILE *out)
{
    fprintf(out, " %10s %12s %11s", bytes, rate, calls);
}

static void put_layers(const struct weir_summary *summary, FILE *out)
{
    bool has_heading = false;
    for (size_t i = 0; i < summary->layer_count; i++) {
        const struct weir_summary_layer *layer = &summary->layers[i];
        if (!has_accesses(layer, WEIR_READ) && !has_accesses(layer, WEIR_WRITE))
            continue;
        if (!has_heading) {
            fputs("\nLayer  ", out);
            put_flow("Read", "Rate", "Calls", out);
            put_flow("Written", "Rate", "Calls", out);
            fputc('\n', out);
            has_heading = true;
        }
        fprintf(out, "%-7s", layer->name);
        for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
            if (is_idle(layer, way))
                put_flow("-", "-", "-", out);
            else
                put_flow(size(layer->bytes[way]).text, weir_format_rate(layer->rate[way]).text,
                         weir_format_count(layer->calls[way]).text, out);
        fputc('\n', out);
    }
}

/* Shown for the layer where it took longest, if that was a tenth of the layer's time. */
static void put_metadata(const struct weir_summary *summary, FILE *out)
{
    const struct weir_summary_layer *most = NULL;
    for (const struct weir_summary_layer *layer = summary->layers;
         layer < summary->layers + summary->layer_count; layer++) {
        const double *seconds = layer->seconds;
        if (seconds[WEIR_TASK_METADATA] * 9 > seconds[WEIR_READ] + seconds[WEIR_WRITE] &&
            layer->opens >= MANY_OPENS &&
            (!most || seconds[WEIR_TASK_METADATA] > most->seconds[WEIR_TASK_METADATA]))
            most = layer;
    }
    if (most)
        fprintf(out, "%-7s also spent %s on metadata, with %s opens\n", most->name,
                weir_format_duration(most->seconds[WEIR_TASK_METADATA]).text,
                weir_format_count(most->opens).text);
}

static bool shows_calls(const struct weir_summary *summary)
{
    return summary->call_count && summary->split.mean[WEIR_PART_MPI] >= summary->wall_seconds / 100;
}

static void put_calls(const struct weir_summary *summary, FILE *out)
{
    static const char row[] = "%7s %11s  %18s %9s  ";
    if (!shows_calls(summary))
        return;
    fputc('\n', out);
    fprintf(out, row, "Share", "Time", "Calls", "Bytes");
    fputs("Costliest calls\n", out);
    for (size_t i = 0; i < summary->call_count && i < SHOWN_ROWS / 2; i++) {
        const struct weir_summary_call *call = &summary->calls[i];
        fprintf(out, row, weir_format_share(call->share).text,
                weir_format_duration(call->seconds).text, weir_format_count(call->calls).text,
                size_or_dash(call->bytes).text);
        weir_put_line("", call->site, COMMAND_ROOM, out);
    }
}

static void put_files(const struct weir_summary *summary, size_t shown, FILE *out)
{
    static const char *const tasks[] = {"reading", "writing", "metadata"};
    static const char row[] = "%7s %11s  %-8s %9s %9s  ";
    if (summary->file_count == 0)
        return;
    fputc('\n', out);
    fprintf(out, row, "Share", "Time", "Mostly", "Read", "Written");
    fputs("Costliest files", out);
    if (summary->files_touched > (int64_t)shown)
        fprintf(out, " of %s", weir_format_count(summary->files_touched).text);
    fputc('\n', out);
    for (size_t i = 0; i < summary->file_count && i < shown; i++) {
        const struct weir_summary_file *file = &summary->files[i];
        fprintf(
            out, row, weir_format_share(file->share).text, weir_format_duration(file->seconds).text,
            file->seconds > 0 ? tasks[file->task] : "-", size_or_dash(file->bytes[WEIR_READ]).text,
            size_or_dash(file->bytes[WEIR_WRITE]).text);
        weir_put_within(file->name, WEIR_TEXT_ROOM, out);
        fputs(file->is_folded ? " (many files)\n" : "\n", out);
    }
}

/* The longest few, in order of starting. */
static void put_steps(const struct weir_summary *summary, FILE *out)
{
    static const char row[] = "%7s %11s %8s %7s %7s %9s  ";
    const struct weir_summary_step *steps = summary->steps, *end = steps + summary->step_count;
    fputc('\n', out);
    fprintf(out, row, "Step", "Time", "Ranks", summary->is_mpi ? "MPI" : "", "I/O", "Bytes");
    fputs(summary->step_count > SHOWN_STEPS ? "Longest steps\n" : "Command\n", out);
    for (const struct weir_summary_step *step = steps; step < end; step++) {
        size_t longer = 0;
        for (const struct weir_summary_step *other = steps; other < end && longer < SHOWN_STEPS;
             other++)
            longer +=
                other->seconds > step->seconds || (other->seconds == step->seconds && other < step);
        if (longer == SHOWN_STEPS)
            continue;
        fprintf(out, row, weir_format_count(step->number).text,
                weir_format_duration(step->seconds).text, weir_format_count(step->ranks).text,
                summary->is_mpi
                    ? weir_format_share(weir_ratio(step->mpi_seconds, step->seconds)).text
                    : "",
                weir_format_share(weir_ratio(step->io_seconds, step->seconds)).text,
                size_or_dash(weir_both_ways(step->bytes)).text);
        weir_put_line("", step->command, COMMAND_ROOM, out);
    }
}

static void put_support(const struct weir_summary_support *support, FILE *out)
{
    if (support->files)
        fprintf(out, "Left out: %s on %s support file%s of MPI and its launcher.\n",
                weir_format_duration(support->seconds).text, weir_format_count(support->files).text,
                support->files == 1 ? "" : "s");
}

void weir_summary_as_text(const struct weir_summary *summary, const char *log_path, FILE *out)
{
    weir_put_line("", summary->verdict, WEIR_TEXT_ROOM, out);
    weir_summary_put_split(summary, out);
    weir_summary_put_findings(summary, out);
    weir_put_line("\nCommand   ", summary->command, COMMAND_ROOM, out);
    weir_put_line("Log       ", log_path, WEIR_TEXT_ROOM, out);
    put_job(summary, out);
    weir_summary_put_io(summary, out);
    if (summary->step_count)
        put_steps(summary, out);
    put_layers(summary, out);
    put_metadata(summary, out);
    put_files(summary,
              shows_calls(summary) || summary->finding_count ? SHOWN_ROWS / 2 : SHOWN_ROWS - 1,
              out);
    put_calls(summary, out);
    size_t notes = 0;
    for (size_t i = 0; i < summary->note_count; i++)
        if (!summary->notes[i].finding)
            weir_put_line(notes++ ? "Note: " : "\nNote: ", summary->notes[i].text, WEIR_TEXT_ROOM,
                          out);
    if (!notes && summary->support.files)
        fputc('\n', out);
    put_support(&summary->support, out);
}

/* The lines of a summary that tell where the wall time went. */
#include "base/terminal.h"
#include "cli/summary_views.h"
#include "weir/format.h"

#include <inttypes.h>
#include <math.h>

enum { PROGRAM_ROOM = 40, TENTHS = 1000 };

/* Tenths of a percent that add up: what rounding down leaves goes to the largest remainders. */
static void round_shares(const double seconds[WEIR_PARTS], double wall, int tenths[WEIR_PARTS])
{
    double remainders[WEIR_PARTS];
    int left = TENTHS;
    for (int part = 0; part < WEIR_PARTS; part++) {
        double exact = fmax(seconds[part], 0) / wall * TENTHS;
        tenths[part] = (int)exact;
        remainders[part] = exact - tenths[part];
        left -= tenths[part];
    }
    for (; left > 0; left--) {
        int most = 0;
        for (int part = 1; part < WEIR_PARTS; part++)
            most = remainders[part] > remainders[most] ? part : most;
        tenths[most]++;
        remainders[most] = -1;
    }
}

static void put_row(const char *label, const double seconds[WEIR_PARTS],
                    const struct weir_summary *summary, FILE *out)
{
    int tenths[WEIR_PARTS];
    round_shares(seconds, summary->wall_seconds, tenths);
    fprintf(out, "%-22s", label);
    for (int part = 0; part < WEIR_PARTS; part++)
        if (seconds[part] < 0)
            fprintf(out, " %10s", "unknown");
        else if (part != WEIR_PART_MPI || summary->is_mpi)
            fprintf(out, " %9.1f%%", tenths[part] / 10.0);
    fputc('\n', out);
}

void weir_summary_put_split(const struct weir_summary *summary, FILE *out)
{
    const struct weir_summary_split *split = &summary->split;
    if (!split->is_known)
        return;
    fprintf(out, "\n%-22s %10s", "Wall time",
            split->mean[WEIR_PART_MPI] < 0 ? "Not I/O" : "Computing");
    fprintf(out, "%s %10s %10s\n", summary->is_mpi ? "        MPI" : "", "I/O", "Metadata");
    if (summary->ranks > 1) {
        char label[48] = "Slowest rank";
        if (split->slowest_rank >= 0)
            snprintf(label, sizeof label, "Slowest rank (%" PRId64 ")", split->slowest_rank);
        put_row(label, split->slowest, summary, out);
    }
    put_row(summary->ranks > 1 ? "Mean rank" : "", split->mean, summary, out);
}

static void put_threads(const char *label, double threads, double elapsed, FILE *out)
{
    if (threads > 0 && threads > 1.1 * elapsed)
        fprintf(out, "%-10s%s added up over all threads\n", label,
                weir_format_duration(threads).text);
}

void weir_summary_put_io(const struct weir_summary *summary, FILE *out)
{
    const struct weir_summary_time *io = &summary->io;
    fprintf(out, "In I/O    %s", weir_format_duration(io->slowest_seconds).text);
    if (io->slowest_seconds >= 0 && io->slowest_share >= 0)
        fprintf(out, " (%s)", weir_format_share(io->slowest_share).text);
    bool several = (summary->has_ranks ? summary->ranks : summary->processes) > 1;
    if (io->slowest_seconds > 0 && io->slowest_command && (several || summary->has_ranks)) {
        fprintf(out, " for the worst process (%" PRId64 ": ", io->slowest);
        weir_put_within(io->slowest_command, PROGRAM_ROOM, out);
        fputc(')', out);
    } else if (io->slowest_seconds > 0 && several) {
        fputs(" for the worst rank", out);
        if (io->slowest >= 0)
            fprintf(out, " (%" PRId64 ")", io->slowest);
        fprintf(out, ", %s for the mean", weir_format_duration(io->mean_seconds).text);
    }
    fputc('\n', out);
    if (io->slowest_seconds > 0 && several && !summary->has_ranks)
        fprintf(out, "%-10s%s added up over all processes\n", "",
                weir_format_duration(io->total_seconds).text);
    put_threads("", io->thread_seconds, io->total_seconds, out);
    put_threads("In MPI", summary->split.mpi_thread_seconds, summary->split.mpi_total_seconds, out);
}

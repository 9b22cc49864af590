/* The lines of a summary that tell what to change. */
#include "base/terminal.h"
#include "cli/summary_views.h"
#include "weir/format.h"

enum { TOLD_IN_FULL = 3 };

void weir_summary_put_findings(const struct weir_summary *summary, FILE *out)
{
    if (!summary->finding_count) {
        if (summary->split.is_known && !summary->is_unfinished &&
            summary->split.mean[WEIR_PART_COMPUTING] < 0.99 * summary->wall_seconds)
            fputs("\nNo findings: none of the faults that Weir knows would save much.\n", out);
        return;
    }
    fputc('\n', out);
    for (size_t i = 0; i < summary->finding_count && i < TOLD_IN_FULL; i++) {
        const struct weir_finding *finding = &summary->findings[i];
        fprintf(out, "%zu. %s: %s at stake (%s)\n", i + 1, finding->kind,
                weir_format_duration(finding->seconds).text,
                weir_format_share(finding->share).text);
        weir_put_line("   ", finding->text, WEIR_TEXT_ROOM, out);
        weir_put_line("   Change: ", finding->change, WEIR_TEXT_ROOM, out);
    }
    for (size_t i = TOLD_IN_FULL; i < summary->finding_count; i++)
        fprintf(out, "%s%s (%s)%s", i == TOLD_IN_FULL ? "Also " : ", ", summary->findings[i].kind,
                weir_format_duration(summary->findings[i].seconds).text,
                i + 1 == summary->finding_count ? ": see --json or weir report.\n" : "");
}

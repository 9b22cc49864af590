/* A comparison of two runs as text. */
#include "cli/diff_text.h"

#include "analysis/diff/threshold.h"
#include "base/terminal.h"

#include <math.h>

enum { SHOWN_ITEMS = 4, COMMAND_ROOM = 120 };

static const int widths[WEIR_MEASURES] = {26, 21, 25};

static void put_change(double before, double after, FILE *out)
{
    char text[32] = "";
    if (before == after)
        sprintf(text, "same");
    else if (before > 0 && after >= 10 * before)
        snprintf(text, sizeof text, "x %.0f", after / before);
    else if (before > 0 && after >= 0)
        snprintf(text, sizeof text, "%+.1f%%", (after - before) / before * 100);
    fprintf(out, "%*s\n", *text ? 10 : 0, text);
}

static void put_totals(const struct weir_comparison *comparison, FILE *out)
{
    fprintf(out, "\n%-30s %14s %14s %9s\n", "", "A", "B", "Change");
    for (enum weir_total total = 0; total < WEIR_TOTALS; total++) {
        const struct weir_total_name *name = &weir_total_names[total];
        double before = comparison->totals[total][WEIR_BEFORE];
        double after = comparison->totals[total][WEIR_AFTER];
        if (before <= 0 && after <= 0)
            continue;
        fprintf(out, "%-30s %14s %14s", name->heading,
                weir_measure_format(name->measure, before).text,
                weir_measure_format(name->measure, after).text);
        put_change(before, after, out);
    }
}

static void put_findings(const struct weir_comparison *comparison, FILE *out)
{
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const struct weir_finding *before = comparison->findings.items[i].sides[WEIR_BEFORE];
        const struct weir_finding *after = comparison->findings.items[i].sides[WEIR_AFTER];
        const struct weir_finding *finding = comparison->findings.items[i].latest;
        fprintf(out, "%s%-6s %s, %s", i ? "" : "\n",
                !before ? "New:"
                : after ? "Still:"
                        : "Gone:",
                finding->kind, weir_format_duration((before ? before : finding)->seconds).text);
        if (before && after)
            fprintf(out, " -> %s", weir_format_duration(after->seconds).text);
        const char *where = finding->file ? finding->file : finding->site;
        weir_put_line(where ? " at stake: " : " at stake", where ? where : "", WEIR_TEXT_ROOM, out);
    }
}

static void put_item(const struct weir_item *item, FILE *out)
{
    for (enum weir_measure measure = 0; measure < WEIR_MEASURES; measure++) {
        struct weir_quantity texts[WEIR_SIDES] = {{"-"}, {"-"}};
        for (enum weir_side side = 0; side < WEIR_SIDES; side++)
            if (item->amounts[side][measure] != 0)
                texts[side] = weir_measure_format(measure, item->amounts[side][measure]);
        bool is_same = item->amounts[WEIR_BEFORE][measure] == item->amounts[WEIR_AFTER][measure];
        char cell[2 * sizeof texts];
        sprintf(cell, "%s%s%s", is_same ? "" : texts[WEIR_BEFORE].text, is_same ? "" : " -> ",
                texts[WEIR_AFTER].text);
        fprintf(out, "%*s ", widths[measure], cell);
    }
    weir_put_line(" ", item->name, WEIR_TEXT_ROOM, out);
}

/* Times always differ a little, so only a change of 1% of the run tells. */
static bool has_changed(const struct weir_comparison *comparison, const struct weir_item *item)
{
    const double *before = item->amounts[WEIR_BEFORE], *after = item->amounts[WEIR_AFTER];
    const double *wall = comparison->totals[WEIR_TOTAL_TIME];
    return before[WEIR_MEASURE_BYTES] != after[WEIR_MEASURE_BYTES] ||
           before[WEIR_MEASURE_CALLS] != after[WEIR_MEASURE_CALLS] ||
           fabs(before[WEIR_MEASURE_SECONDS] - after[WEIR_MEASURE_SECONDS]) >
               fmax(fmax(wall[WEIR_BEFORE], wall[WEIR_AFTER]) / 100, 0);
}

static void put_items(const struct weir_comparison *comparison, enum weir_aspect aspect,
                      bool is_whole, FILE *out)
{
    static const char *const headings[WEIR_ASPECTS] = {"Layers", "Files", "Functions", "Regions"};
    const struct weir_items *items = &comparison->aspects[aspect];
    size_t count = 0;
    for (size_t i = 0; i < items->each.count; i++) {
        if (!is_whole && !has_changed(comparison, &items->each.items[i]))
            continue;
        if (!count++)
            fprintf(out, "\n%*s %*s %*s  %s\n", widths[0], "Time", widths[1], "Bytes", widths[2],
                    "Calls", headings[aspect]);
        if (is_whole || count <= SHOWN_ITEMS)
            put_item(&items->each.items[i], out);
    }
    if (!is_whole && count > SHOWN_ITEMS)
        fprintf(out, "... and %s more changed; --all shows them.\n",
                weir_format_count((int64_t)(count - SHOWN_ITEMS)).text);
}

void weir_comparison_as_text(const struct weir_comparison *comparison, char *const paths[],
                             bool is_whole, FILE *out)
{
    weir_put_line("", comparison->verdict, WEIR_TEXT_ROOM, out);
    put_findings(comparison, out);
    for (enum weir_side side = 0; side < WEIR_SIDES; side++) {
        fputs(side == WEIR_BEFORE ? "\nA  " : "B  ", out);
        weir_put_within(paths[side], WEIR_TEXT_ROOM, out);
        weir_put_line(": ", comparison->summaries[side]->command, COMMAND_ROOM, out);
    }
    put_totals(comparison, out);
    for (enum weir_aspect aspect = 0; aspect < WEIR_ASPECTS; aspect++)
        put_items(comparison, aspect, is_whole, out);
    for (size_t i = 0; i < comparison->prose.notes.count; i++)
        weir_put_line(i ? "Note: " : "\nNote: ", comparison->prose.notes.items[i].text,
                      WEIR_TEXT_ROOM, out);
}

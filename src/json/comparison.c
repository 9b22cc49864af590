/* A comparison of two runs as one JSON object. */
#include "analysis/diff/comparison.h"
#include "json/json.h"

#include <math.h>

static const char *const side_keys[WEIR_SIDES] = {"before", "after"};

static json_t *amount_json(enum weir_measure measure, double amount)
{
    return measure == WEIR_MEASURE_SECONDS ? weir_json_real(amount)
                                           : weir_json_count((int64_t)fmin(amount, 9e18));
}

static json_t *item_json(const struct weir_item *item)
{
    static const char *const keys[WEIR_MEASURES] = {"seconds", "bytes", "calls"};
    json_t *object = json_pack("{so}", "name", weir_json_text(item->name));
    for (enum weir_side side = 0; side < WEIR_SIDES; side++) {
        json_t *amounts = item->is_in[side] ? json_object() : json_null();
        for (enum weir_measure each = 0; item->is_in[side] && each < WEIR_MEASURES; each++)
            amounts =
                weir_json_with(amounts, keys[each], amount_json(each, item->amounts[side][each]));
        object = weir_json_with(object, side_keys[side], amounts);
    }
    return object;
}

static json_t *pair_json(const struct weir_finding_pair *pair)
{
    const struct weir_finding *before = pair->sides[WEIR_BEFORE], *after = pair->sides[WEIR_AFTER];
    return json_pack("{ss ss so so}", "kind", pair->latest->kind, "change",
                     !before ? "new"
                     : after ? "kept"
                             : "gone",
                     "before", before ? weir_json_finding(before) : json_null(), "after",
                     after ? weir_json_finding(after) : json_null());
}

static json_t *run_json(const struct weir_comparison *comparison, enum weir_side side,
                        const char *path)
{
    const struct weir_summary *summary = comparison->summaries[side];
    json_t *run =
        json_pack("{so so so}", "log", weir_json_text(path), "command",
                  weir_json_text(summary->command), "ranks", weir_json_count(summary->ranks));
    for (enum weir_total total = 0; total < WEIR_TOTALS; total++)
        run = weir_json_with(
            run, weir_total_names[total].key,
            amount_json(weir_total_names[total].measure, comparison->totals[total][side]));
    return run;
}

json_t *weir_json_comparison(const struct weir_comparison *comparison, char *const paths[])
{
    static const char *const aspects[WEIR_ASPECTS] = {"layers", "files", "calls", "regions"};
    json_t *object = json_pack("{so}", "verdict", weir_json_text(comparison->verdict));
    for (enum weir_side side = 0; side < WEIR_SIDES; side++)
        object = weir_json_with(object, side_keys[side], run_json(comparison, side, paths[side]));
    json_t *findings = json_array(), *notes = json_array();
    for (size_t i = 0; i < comparison->findings.count; i++)
        findings = weir_json_appended(findings, pair_json(&comparison->findings.items[i]));
    object = weir_json_with(object, "findings", findings);
    for (enum weir_aspect aspect = 0; aspect < WEIR_ASPECTS; aspect++) {
        json_t *items = json_array();
        for (size_t i = 0; i < comparison->aspects[aspect].each.count; i++)
            items =
                weir_json_appended(items, item_json(&comparison->aspects[aspect].each.items[i]));
        object = weir_json_with(object, aspects[aspect], items);
    }
    for (size_t i = 0; i < comparison->prose.notes.count; i++)
        notes = weir_json_appended(notes, weir_json_note(&comparison->prose.notes.items[i]));
    return weir_json_with(object, "notes", notes);
}

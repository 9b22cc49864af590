/* Writes of a block or more that begin inside a block, so that two of them share it. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

enum { LEAST_WRITES = 100 };

/* In a local cache the extra block is only looked up, and need not be locked or fetched. */
#define LOCAL_PART 0.3

static struct weir_claim assess(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view)
{
    (void)inquiry;
    const struct weir_sums *sums = &series->at[view.level];
    int64_t writes = sums->calls[WEIR_WRITE], all = weir_both_ways(sums->calls);
    /* The counter is of both directions, so this many at least were writes. */
    int64_t unaligned = sums->unaligned - sums->calls[WEIR_READ];
    unaligned = unaligned < writes ? unaligned : writes;
    double size = weir_mean(sums->bytes[WEIR_WRITE], writes), block = (double)sums->alignment;
    /* A stream of odd sizes is unaligned by nature, and the cache joins it up again. */
    bool is_shifted = sums->whole_blocks > all / 2;
    bool is_scattered =
        sums->consecutive[WEIR_WRITE] < writes / 2 && !weir_series_is_patched(series);
    /* A library that reads and rewrites the gaps between pieces chooses its own offsets. */
    bool is_sieved = weir_series_is_reshaped(series, WEIR_WRITE) ||
                     (series->marks & (WEIR_MARK_LIBRARY | WEIR_MARK_NETCDF) &&
                      sums->bytes[WEIR_READ] > sums->bytes[WEIR_WRITE] / 2 &&
                      sums->bytes[WEIR_WRITE] / 2 > sums->extent[WEIR_WRITE]);
    if (is_sieved || block < 512 || size < 0.9 * block || unaligned <= writes / 2 ||
        !(is_shifted || is_scattered) || weir_series_is_folded(series))
        return (struct weir_claim){0};
    /* Each touches one block more than it would need to. */
    struct weir_costs costs = weir_costs_of(series, view.level, WEIR_WRITE);
    double each = costs.call + costs.byte * size;
    return (struct weir_claim){.seconds = (double)unaligned * each * block / (size + block) *
                                          (series->is_remote ? 1 : LOCAL_PART),
                               .count = unaligned,
                               .bytes = sums->bytes[WEIR_WRITE],
                               .base = writes};
}

static const char *change_for(struct weir_inquiry *inquiry, enum weir_layer layer, long long block)
{
    switch (layer) {
    case WEIR_LAYER_NETCDF:
        return weir_inquiry_text(
            inquiry, "Call nc_set_alignment(%lld, %lld) before creating the file.", block, block);
    case WEIR_LAYER_HDF5:
        return weir_inquiry_text(
            inquiry, "Call H5Pset_alignment(fapl, %lld, %lld) before creating the file.", block,
            block);
    case WEIR_LAYER_PNETCDF:
        return weir_inquiry_text(
            inquiry, "Set the hints nc_var_align_size and striping_unit to %lld.", block);
    case WEIR_LAYER_MPIIO:
        return weir_inquiry_text(inquiry,
                                 "Pad the header and each rank's part to a multiple of %lld bytes, "
                                 "or write collectively with the hint striping_unit=%lld.",
                                 block, block);
    default:
        return weir_inquiry_text(
            inquiry, "Pad the header and each record to a multiple of %lld bytes.", block);
    }
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    int64_t block = claim->series->at[view.level].alignment;
    finding->text =
        weir_inquiry_text(inquiry, "%s writes of %s, of %s on average, began inside a block of %s.",
                          weir_format_count(claim->count).text, claim->where,
                          weir_format_bytes(weir_mean(claim->bytes, claim->base)).text,
                          weir_format_bytes((double)block).text);
    finding->change = change_for(inquiry, claim->layer, block);
    return true;
}

bool weir_find_unaligned(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant claimant = {assess, word, LEAST_WRITES, .is_symptom = true};
    return weir_claims_report(inquiry, &claimant,
                              (struct weir_view){.level = WEIR_AT_POSIX, .way = WEIR_WRITE}, error);
}

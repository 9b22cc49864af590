/* One rank whose I/O the others wait for: it has most of the bytes, or its storage is slow. */
#include "analysis/findings/burden.h"
#include "analysis/findings/claim.h"
#include "analysis/scan.h"
#include "weir/format.h"
#include "weir/stripes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GATHER_BYTES_PER_SECOND 0x1p30 /* slower than this, the rank was waiting */
#define LEAST_BYTES 0x1p20
#define LEAST_DELAY 1.0 /* seconds; a shorter one with equal work may be the scheduler's doing */

enum { LARGEST_NODE = 256, SLOW_FACTOR = 4, LEAST_PEERS = 4 };

/* A series as the rank and all ranks used it. */
struct verdict {
    const struct weir_series *series;
    const struct weir_part_of_series *part;
    double own_bytes, all_bytes, own_seconds;
    double usual_bytes, usual_seconds; /* of another rank */
    double seconds;                    /* at stake */
    bool is_aggregator;
};

/* Its time reading and writing. In MPI-IO that is only what lay beneath, as the rest is waiting. */
static double work_of(const struct weir_stack *stack)
{
    double system = 0, library = 0;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        system += stack->layers[WEIR_LAYER_POSIX][way] + stack->layers[WEIR_LAYER_STDIO][way];
        library += fmax(stack->layers[WEIR_LAYER_HDF5][way], stack->layers[WEIR_LAYER_NETCDF][way]);
    }
    return weir_tasks_total(stack->layers[WEIR_LAYER_MPIIO]) > 0 ? system : fmax(system, library);
}

/* The busiest rank, and the most that evening out its I/O can save. Where the log has each rank's
 * time in MPI, that is no more than the others waited longer than it did. */
static double find_suspect(const struct weir_study *study, int64_t *suspect)
{
    const struct weir_rank *busiest = study->ranks.each.items;
    double work = 0, busy = 0, ranks = (double)study->summary.ranks;
    for (size_t i = 0; i < study->ranks.each.count; i++) {
        const struct weir_rank *rank = &study->ranks.each.items[i];
        work += work_of(&rank->stack);
        busy += rank->lifetime - weir_rank_waiting(study, rank);
        busiest = work_of(&rank->stack) > work_of(&busiest->stack) ? rank : busiest;
    }
    *suspect = busiest->rank;
    double excess = work_of(&busiest->stack) - work / ranks;
    if (!study->has_mpi_times || !study->has_process_times || study->worlds > 1)
        return excess;
    return fmin(excess, busiest->lifetime - weir_rank_waiting(study, busiest) - busy / ranks);
}

struct hosts {
    const char *name, *first;
    struct weir_prose *prose;
    bool are_many;
};

static bool take_host(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)cursor, (void)error;
    struct hosts *hosts = context;
    if (!hosts->first)
        hosts->first = weir_prose_text(hosts->prose, "%s", hosts->name);
    hosts->are_many |= strcmp(hosts->first, hosts->name) != 0;
    return true;
}

/* One aggregator for a node is how MPI-IO is meant to work. One for many nodes is a bottleneck. */
static bool find_nodes(struct weir_study *study, bool *are_many, struct weir_error *error)
{
    static const struct weir_field fields[] = {WEIR_FIELD("HOST", hosts, name), {0}};
    struct hosts hosts = {.prose = &study->prose};
    struct weir_scan scan = {"PROCESS", "PROCESS_", WEIR_RECORDS, fields,
                             &hosts,    take_host,  &hosts};
    bool is_read = weir_scan_run(study->log, &scan, error);
    *are_many = hosts.first ? hosts.are_many : study->summary.ranks > LARGEST_NODE;
    return is_read;
}

static struct verdict compare(const struct weir_series *series,
                              const struct weir_part_of_series *part)
{
    const struct weir_sums *mpiio = &series->at[WEIR_AT_MPIIO];
    struct verdict verdict = {series, part,
                              .own_bytes = part->bytes[WEIR_READ] + part->bytes[WEIR_WRITE]};
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++)
        verdict.all_bytes += (double)weir_both_ways(series->at[level].bytes);
    verdict.own_seconds = mpiio->files ? part->seconds : fmax(part->seconds, part->library_seconds);
    verdict.is_aggregator =
        weir_both_ways(mpiio->collective) > 0 && part->mpiio_bytes < 0.8 * verdict.own_bytes;
    return verdict;
}

static double load_seconds(const struct verdict *verdict, double ranks, bool has_many_nodes)
{
    const struct weir_sums *mpiio = &verdict->series->at[WEIR_AT_MPIIO];
    double own = verdict->own_bytes, all = verdict->all_bytes;
    if (own < LEAST_BYTES || own < 2 * (all - own) / (ranks - 1))
        return 0;
    if (verdict->is_aggregator &&
        (!has_many_nodes || own < 0.9 * all || (double)mpiio->users < ranks * (double)mpiio->files))
        return 0;
    return verdict->own_seconds * (1 - fmax(all / ranks / own, 1.0 / WEIR_MOST_SPEEDUP));
}

static double delay_seconds(struct verdict *verdict, double ranks)
{
    const struct weir_sums *at = verdict->series->at;
    double users =
        fmin((double)at[WEIR_AT_POSIX].data_users + (double)at[WEIR_AT_STDIO].data_users, ranks);
    double own = verdict->part->seconds, all = 0;
    if (users < LEAST_PEERS || verdict->own_bytes < LEAST_BYTES || verdict->is_aggregator ||
        verdict->own_bytes >= 2 * verdict->all_bytes / users)
        return 0;
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        all += at[WEIR_AT_POSIX].seconds[way] + at[WEIR_AT_STDIO].seconds[way];
    verdict->usual_seconds = fmax(all - own, 0) / (users - 1);
    verdict->usual_bytes = (verdict->all_bytes - verdict->own_bytes) / (users - 1);
    double delay = own - verdict->usual_seconds;
    return own >= SLOW_FACTOR * verdict->usual_seconds && delay >= LEAST_DELAY ? delay : 0;
}

static const char *verb_of(const struct weir_part_of_series *part)
{
    return part->bytes[WEIR_READ] < part->bytes[WEIR_WRITE] / 10   ? "wrote"
           : part->bytes[WEIR_WRITE] < part->bytes[WEIR_READ] / 10 ? "read"
                                                                   : "read and wrote";
}

static const char *cure_load(struct weir_inquiry *inquiry, const struct verdict *verdict)
{
    const struct weir_series *series = verdict->series;
    const char *verb =
        verdict->part->bytes[WEIR_READ] > verdict->part->bytes[WEIR_WRITE] ? "read" : "write";
    if (verdict->is_aggregator)
        return "Give MPI-IO more aggregators, with the hint cb_nodes=8 or more. On Lustre it "
               "takes one for each stripe, so raise the stripe count too.";
    const char *how = weir_inquiry_text(inquiry, "MPI_File_%s_at_all", verb);
    if (series->marks & WEIR_MARK_NETCDF)
        how = "nc_create_par or nc_open_par";
    else if (series->marks & WEIR_MARK_LIBRARY && inquiry->study->layers[WEIR_LAYER_HDF5].name)
        how = weir_inquiry_is_python(inquiry) ? "h5py's driver=\"mpio\"" : "H5Pset_fapl_mpio";
    return weir_inquiry_text(
        inquiry, "Have each rank %s an even part: in a file of its own, or in one file with %s.",
        verb, how);
}

static void report_load(struct weir_inquiry *inquiry, const struct verdict *verdict,
                        struct weir_finding finding)
{
    double share = verdict->own_bytes / verdict->all_bytes;
    finding.text = weir_inquiry_text(
        inquiry, "Rank %" PRId64 "%s %s %s %s in %s, while the other %s little to move.",
        finding.rank, verdict->is_aggregator ? ", the only aggregator," : "",
        verb_of(verdict->part),
        share > 0.995 ? "all"
                      : weir_inquiry_text(inquiry, "%s of the", weir_format_share(share).text),
        weir_format_bytes(verdict->all_bytes).text, weir_format_duration(verdict->own_seconds).text,
        inquiry->study->summary.ranks == 2
            ? "rank had"
            : weir_study_count(inquiry->study, inquiry->study->summary.ranks - 1, "", "ranks had"));
    finding.change = cure_load(inquiry, verdict);
    weir_inquiry_report(inquiry, finding);
}

static bool report_delay(struct weir_inquiry *inquiry, const struct verdict *verdict,
                         struct weir_finding finding, struct weir_error *error)
{
    struct weir_stripes *stripes = weir_stripes_new(inquiry->study->log, error);
    if (!stripes)
        return false;
    const struct weir_striping *layout = weir_stripes_find(stripes, verdict->part->costliest);
    finding.text = weir_inquiry_text(
        inquiry, "Rank %" PRId64 " %s %s in %s, while the others took a mean of %s for %s each.",
        finding.rank, verb_of(verdict->part), weir_format_bytes(verdict->own_bytes).text,
        weir_format_duration(verdict->part->seconds).text,
        weir_format_duration(verdict->usual_seconds).text,
        weir_format_bytes(verdict->usual_bytes).text);
    finding.change = "Run again on other nodes. If the delay stays, other ranks may hold its "
                     "locks: let each use whole stripes, or use MPI_File_write_all.";
    if (verdict->series->at[WEIR_AT_POSIX].data_users ==
        verdict->series->at[WEIR_AT_POSIX].data_files)
        finding.change = "Run again. If the same node or disk is slow, leave it out and tell the "
                         "administrators.";
    if (layout && layout->count == 1 && layout->components->target_count == 1 &&
        verdict->series->has_many_names)
        finding.change = weir_inquiry_text(
            inquiry,
            "Its file lies on Lustre's OST %" PRId64 ". If that stays slow, tell the "
            "administrators, and put the files on other targets with lfs setstripe -o.",
            layout->components->targets[0]);
    weir_stripes_free(stripes);
    weir_inquiry_report(inquiry, finding);
    return true;
}

/* A rank that does the others' I/O first gathers their bytes, or scatters them after. */
static double gathering_seconds(const struct weir_study *study, int64_t rank, double surplus)
{
    const struct weir_rank *found =
        &study->ranks.each.items[weir_index_find(&study->ranks.numbers, (uint64_t)rank)];
    double bytes = (double)found->exchange.bytes;
    if (bytes < surplus / 2)
        return 0;
    /* MPI counts the rank's own part too, and at both ends. */
    double gathered = fmin(bytes, 3 * surplus);
    return fmin(found->exchange.seconds * gathered / bytes, surplus / GATHER_BYTES_PER_SECOND);
}

/* The series add up to one finding, which names the costliest. */
static bool judge(struct weir_inquiry *inquiry, const struct weir_burden *burden, double most,
                  bool has_many_nodes, struct weir_error *error)
{
    double ranks = (double)inquiry->study->summary.ranks, load = 0, delay = 0, surplus = 0;
    struct verdict loaded = {0}, delayed = {0};
    for (size_t i = 0; i < inquiry->catalog.each.count; i++) {
        struct verdict verdict = compare(&inquiry->catalog.each.items[i], &burden->parts[i]);
        load += verdict.seconds = load_seconds(&verdict, ranks, has_many_nodes);
        surplus += verdict.seconds > 0 ? verdict.own_bytes - verdict.all_bytes / ranks : 0;
        loaded = verdict.seconds > loaded.seconds ? verdict : loaded;
        delay += verdict.seconds = delay_seconds(&verdict, ranks);
        delayed = verdict.seconds > delayed.seconds ? verdict : delayed;
    }
    /* Where other ranks move as much in other files, the work is already shared out. */
    bool is_loaded = loaded.series && burden->lead >= surplus / 2 && load >= delay;
    const struct verdict *worst = is_loaded ? &loaded : &delayed;
    struct weir_finding finding = weir_finding_of(fmin(is_loaded ? load : delay, most));
    if (!worst->series || !weir_inquiry_matters(inquiry, finding.seconds))
        return true;
    if (is_loaded && !worst->is_aggregator)
        finding.seconds += gathering_seconds(inquiry->study, burden->rank, surplus);
    finding.rank = burden->rank;
    finding.file =
        worst->part->costliest_seconds > 0.9 * worst->part->seconds
            ? weir_file_name(inquiry->study->log, worst->part->costliest, &inquiry->study->prose)
            : weir_series_chief_name(inquiry, worst->series);
    if (!weir_series_opener(inquiry, worst->series, &finding.site, error))
        return false;
    if (is_loaded)
        report_load(inquiry, worst, finding);
    return is_loaded || report_delay(inquiry, worst, finding, error);
}

bool weir_find_straggler(struct weir_inquiry *inquiry, struct weir_error *error)
{
    struct weir_study *study = inquiry->study;
    struct weir_burden burden = {0};
    /* Without all its ranks, a log cannot tell that they were idle. */
    if (study->summary.ranks < 2 || !study->ranks.each.count || !inquiry->catalog.each.count ||
        weir_origin_is_leftover(study->log))
        return true;
    double most = find_suspect(study, &burden.rank);
    if (!weir_inquiry_matters(inquiry, most))
        return true;
    bool has_many_nodes;
    bool is_done = find_nodes(study, &has_many_nodes, error) &&
                   weir_burden_read(inquiry, &burden, error) &&
                   judge(inquiry, &burden, most, has_many_nodes, error);
    free(burden.parts);
    return is_done;
}

/* Collective calls whose pieces reached the file system one rank at a time. */
#include "analysis/findings/descent.h"

static void word(struct weir_inquiry *inquiry, const struct weir_descent *descent,
                 struct weir_finding *finding)
{
    static const char ompio[] =
        "mpiexec --mca fcoll vulcan, or for tiny pieces with --mca io ^ompio";
    const char *romio = weir_inquiry_text(inquiry, "the hint romio_cb_%s=enable", descent->verb);
    finding->text = weir_inquiry_text(inquiry, "%s became %s: the ranks' pieces were not merged.",
                                      descent->asked, descent->made);
    if (descent->library == WEIR_MPIIO_OMPIO)
        finding->change = weir_inquiry_text(
            inquiry, "Run with %s. The component \"individual\" merges nothing%s.", ompio,
            inquiry->study->summary.ranks == 2 ? ", and Open MPI picks it unasked for two ranks"
                                               : "");
    else if (descent->library == WEIR_MPIIO_ROMIO)
        finding->change = weir_inquiry_text(
            inquiry, "Set %s, with MPI_Info_set or in the file that ROMIO_HINTS names.", romio);
    else
        finding->change = weir_inquiry_text(
            inquiry, "Under MPICH and its kin, set %s. Under Open MPI, run with %s.", romio, ompio);
}

bool weir_find_collective_not_aggregated(struct weir_inquiry *inquiry, struct weir_error *error)
{
    return weir_descents_report(inquiry, WEIR_FAULT_NOT_AGGREGATED, word, error);
}

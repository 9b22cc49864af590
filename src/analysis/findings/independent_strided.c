/* Ranks whose pieces of a file interleave, and that each move theirs alone. */
#include "analysis/findings/descent.h"

static const char *collective_call(struct weir_inquiry *inquiry, const struct weir_descent *descent)
{
    const struct weir_summary_layer *layers = inquiry->study->layers;
    unsigned marks = descent->series->marks;
    if (marks & WEIR_MARK_NETCDF)
        return "Make the accesses collective: nc_var_par_access(ncid, varid, NC_COLLECTIVE)";
    if (marks & WEIR_MARK_LIBRARY && layers[WEIR_LAYER_HDF5].name)
        return weir_inquiry_is_python(inquiry)
                   ? "Make the accesses collective, inside `with dataset.collective:`"
                   : "Make the transfers collective: H5Pset_dxpl_mpio(dxpl, H5FD_MPIO_COLLECTIVE). "
                     "If they ask for that already, H5Pget_mpio_no_collective_cause tells why not";
    if (marks & WEIR_MARK_LIBRARY)
        return weir_inquiry_text(inquiry, "Stay in collective mode, and call ncmpi_%s_vara_all",
                                 descent->way == WEIR_READ ? "get" : "put");
    return weir_inquiry_text(inquiry,
                             descent->is_split || descent->is_sieved
                                 ? "Keep the view, and have all ranks call MPI_File_%s_all"
                                 : "Describe each rank's pieces with MPI_Type_create_subarray and "
                                   "MPI_File_set_view, and move them with one MPI_File_%s_all",
                             descent->verb);
}

static void word(struct weir_inquiry *inquiry, const struct weir_descent *descent,
                 struct weir_finding *finding)
{
    const struct weir_sums *mpiio = &descent->series->at[WEIR_AT_MPIIO];
    finding->text = weir_inquiry_text(
        inquiry, "Ranks whose pieces interleave made %s, which became %s%s.", descent->asked,
        descent->made, descent->is_sieved ? ", as each also moved the others' pieces" : "");
    bool needs_flag = descent->library == WEIR_MPIIO_OMPIO && mpiio->users / mpiio->files <= 2;
    finding->change = weir_inquiry_text(
        inquiry, "%s.%s", collective_call(inquiry, descent),
        needs_flag ? " On two ranks, Open MPI also needs mpiexec --mca fcoll vulcan." : "");
}

bool weir_find_independent_strided(struct weir_inquiry *inquiry, struct weir_error *error)
{
    return weir_descents_report(inquiry, WEIR_FAULT_INDEPENDENT, word, error);
}

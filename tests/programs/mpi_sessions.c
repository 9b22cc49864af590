/* Two ranks talk in a session, without MPI_Init, and with large counts where the library has them.
 * Each call first notes its line in a file of the process's own. */
#include "check.h"

#include <mpi.h>
#include <unistd.h>

#define CALL(call) (fprintf(lines, "%d\n", __LINE__), CHECK((call) == MPI_SUCCESS))

int main(void)
{
    char name[32];
    snprintf(name, sizeof name, "lines.%d", getpid());
    FILE *lines = fopen(name, "w");
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Request request;
    MPI_Status status;
    int rank = 0, out[100] = {0}, in[200];

    CALL(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session));
    CALL(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    CALL(MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    CALL(MPI_Comm_rank(comm, &rank));
    int other = 1 - rank;
    CALL(MPI_Irecv(in, 200, MPI_INT, MPI_ANY_SOURCE, 0, comm, &request));
    CALL(MPI_Send(out, 10 + rank, MPI_INT, other, 0, comm));
    CALL(MPI_Wait(&request, MPI_STATUS_IGNORE));
    CALL(MPI_Send(out, 100, MPI_INT, MPI_PROC_NULL, 0, comm));
    CALL(MPI_Allreduce(MPI_IN_PLACE, out, 3, MPI_INT, MPI_SUM, comm));
#ifdef LARGE
    CALL(MPI_Sendrecv_c(out, 100, MPI_INT, other, 0, in, 200, MPI_INT, other, 0, comm, &status));
    const MPI_Count counts[] = {2, 3};
    const MPI_Aint places[] = {0, 2};
    CALL(MPI_Allgatherv_c(out, 2 + rank, MPI_INT, in, counts, places, MPI_INT, comm));
#else
    CALL(MPI_Sendrecv(out, 100, MPI_INT, other, 0, in, 200, MPI_INT, other, 0, comm, &status));
    const int counts[] = {2, 3}, places[] = {0, 2};
    CALL(MPI_Allgatherv(out, 2 + rank, MPI_INT, in, counts, places, MPI_INT, comm));
#endif
    CHECK(status.MPI_SOURCE == other);
    CALL(MPI_Comm_free(&comm));
    CALL(MPI_Group_free(&group));
    CALL(MPI_Session_finalize(&session));
    return fclose(lines);
}

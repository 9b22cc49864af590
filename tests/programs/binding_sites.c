/* Calls MPICH's Fortran binding as Fortran would, with no need of a Fortran compiler. Each function
 * is called from a second line straight after its first call, which the loader had to bind. A
 * line's comment is its number of calls. */
void mpi_init_(int *error);
void mpi_barrier_(int *comm, int *error);
void mpi_comm_rank_(int *comm, int *rank, int *error);
void mpi_finalize_(int *error);

int main(void)
{
    int world = 0x44000000, rank, error;
    mpi_init_(&error);            /* 1 */
    mpi_barrier_(&world, &error); /* 1 */
    for (int i = 0; i < 5; i++)
        mpi_barrier_(&world, &error);      /* 5 */
    mpi_comm_rank_(&world, &rank, &error); /* 1 */
    for (int i = 0; i < 7; i++)
        mpi_comm_rank_(&world, &rank, &error); /* 7 */
    mpi_finalize_(&error);                     /* 1 */
    return error;
}

/* Starting MPI and opening files, for the test programs. Any MPI error ends the job. */
#pragma once

#include <mpi.h>

enum { CREATE_MODE = MPI_MODE_CREATE | MPI_MODE_RDWR };

/* Returns this process's rank. */
static inline int start_mpi(void)
{
    int rank;
    MPI_Init(NULL, NULL);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static inline MPI_File create_on(MPI_Comm communicator, const char *name)
{
    MPI_File file;
    MPI_File_open(communicator, name, CREATE_MODE, MPI_INFO_NULL, &file);
    return file;
}

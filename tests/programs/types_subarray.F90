! Writes each rank's columns of a 4 by 6 array through a subarray view.
program types_subarray
#ifdef USE_MPI_F08
  use mpi_f08
  implicit none
  type(MPI_Datatype) :: tile
  type(MPI_File) :: file
#else
  use mpi
  implicit none
  integer :: tile, file
#endif
  integer :: rank, e, values(6) = 1
  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call MPI_Type_create_subarray(2, [4, 6], [2, 3], [1, 3*rank], MPI_ORDER_FORTRAN, MPI_INTEGER, tile, e)
  call MPI_Type_commit(tile, e)
  call MPI_File_open(MPI_COMM_WORLD, "grid", MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, e)
  call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, tile, "native", MPI_INFO_NULL, e)
  call MPI_File_write_all(file, values, 6, MPI_INTEGER, MPI_STATUS_IGNORE, e)
  call MPI_File_close(file, e)
  call MPI_Type_free(tile, e)
  call MPI_Finalize(e)
end program

! Writes and reads 4 x 6 doubles through the Fortran module of netCDF, or with -DPNETCDF of PnetCDF.
program netcdf_fortran
#ifdef PNETCDF
  use mpi
  use pnetcdf
#else
  use netcdf
#endif
  implicit none
  integer :: file, dims(2), v, error
  double precision :: grid(4, 6) = 0
#ifdef PNETCDF
  call MPI_Init(error)
  call ok(nf90mpi_create(MPI_COMM_WORLD, "data.nc", NF90_CLOBBER, MPI_INFO_NULL, file))
  call ok(nf90mpi_def_dim(file, "x", 4_MPI_OFFSET_KIND, dims(1)))
  call ok(nf90mpi_def_dim(file, "y", 6_MPI_OFFSET_KIND, dims(2)))
  call ok(nf90mpi_def_var(file, "v", NF90_DOUBLE, dims, v))
  call ok(nf90mpi_enddef(file))
  call ok(nf90mpi_put_var_all(file, v, grid))
  call ok(nf90mpi_get_var_all(file, v, grid))
  call ok(nf90mpi_close(file))
  call MPI_Finalize(error)
#else
  call ok(nf90_create("data.nc", NF90_NETCDF4, file))
  call ok(nf90_def_dim(file, "x", 4, dims(1)))
  call ok(nf90_def_dim(file, "y", 6, dims(2)))
  call ok(nf90_def_var(file, "v", NF90_DOUBLE, dims, v))
  call ok(nf90_put_var(file, v, grid))
  call ok(nf90_get_var(file, v, grid))
  call ok(nf90_close(file))
#endif
contains
  subroutine ok(status)
    integer, intent(in) :: status
    if (status /= 0) error stop
  end subroutine
end program

! Writes a dataset of 3 by 5 integers through HDF5's Fortran library.
program hdf5_fortran
  use hdf5
  implicit none
  integer(hid_t) :: file, space, dataset
  integer(hsize_t) :: lengths(2) = [3, 5]
  integer :: values(3, 5) = 0, error

  call h5open_f(error)
  call h5fcreate_f("a.h5", H5F_ACC_TRUNC_F, file, error)
  call h5screate_simple_f(2, lengths, space, error)
  call h5dcreate_f(file, "grid", H5T_NATIVE_INTEGER, space, dataset, error)
  call h5dwrite_f(dataset, H5T_NATIVE_INTEGER, values, lengths, error)
  if (error /= 0) error stop
  call h5dclose_f(dataset, error)
  call h5fclose_f(file, error)
  call h5close_f(error)
end program

! Checks that each call sets ierr, writes through MPI and through Fortran, and ends as its argument
! says: with "finalize", or without by "stop" or "end".
program ending
#ifdef F08
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#ifdef F08
  type(MPI_File) :: file
#else
#ifndef MODULE
  include 'mpif.h'
#endif
  integer :: file
#endif
  integer, volatile :: ierr = 2001
  integer :: rank, ranks, total(1)
  character(16) :: how

  call MPI_Init(ierr); call check()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr); call check()
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierr); call check()
  total = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierr); call check()
  if (total(1) /= ranks * (ranks + 1) / 2) error stop 'wrong sum'
  call MPI_File_open(MPI_COMM_WORLD, 'data', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, &
                     file, ierr); call check()
  call MPI_File_write(file, total, 1, MPI_INTEGER, MPI_STATUS_IGNORE, ierr); call check()
  call MPI_File_close(file, ierr); call check()

  ! The unit stays open, so its buffer is written while the process exits.
  open (10, file='text')
  write (10, '(a)') 'nine long'
  call get_command_argument(1, how)
  if (how == 'stop') stop
  if (how == 'finalize') then
    call MPI_Finalize(ierr); call check()
  end if
contains
  subroutine check()
    if (ierr /= MPI_SUCCESS) error stop 'ierr was not set'
    ierr = 2001
  end subroutine
end program

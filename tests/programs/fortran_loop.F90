! Repeats a few MPI calls as often as its argument says, through HEADER, MODULE or F08.
program loop
#ifdef F08
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
#ifdef F08
  type(MPI_Request) :: requests(2)
#else
  integer :: requests(2)
#endif
  integer(MPI_ADDRESS_KIND) :: value
  integer :: a(8) = 1, b(8), turns, turn, e
  character(16) :: text
  logical :: flag

  call get_command_argument(1, text)
  read (text, *) turns
  call MPI_Init(e)
  do turn = 1, turns
    call MPI_Irecv(b, 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, requests(1), e)
    call MPI_Isend(a, 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, requests(2), e)
    call MPI_Waitall(1 + mod(turn, 2), requests, MPI_STATUSES_IGNORE, e)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
    call MPI_Test(requests(1), flag, MPI_STATUS_IGNORE, e)
    call MPI_Allreduce(a, b, 8, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, e)
    call MPI_Bcast(a(1:8:2), 4, MPI_INTEGER, 0, MPI_COMM_WORLD, e)
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, flag, e)
  end do
  call MPI_Finalize(e)
end program

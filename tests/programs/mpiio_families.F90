! The calls of mpiio_families.c from Fortran: through mpif.h, or -DUSE_MPI, or -DUSE_MPI_F08.
program mpiio_families
#if defined(USE_MPI_F08)
  use mpi_f08
  implicit none
  type(MPI_File) :: file
  type(MPI_Request) :: request
  type(MPI_Status) :: status
#else
#if defined(USE_MPI)
  use mpi
  implicit none
#else
  implicit none
  include "mpif.h"
#endif
  integer :: file, request, status(MPI_STATUS_SIZE)
#endif
  integer, parameter :: written = 50, wanted = 20
  integer, asynchronous :: data(50) = 0
  integer :: rank, error
  integer(MPI_OFFSET_KIND) :: offset

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  offset = rank * 200

  call begin("write")
  call MPI_File_write(file, data, written, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read(file, data, wanted, MPI_INTEGER, status, error)
  call finish()

  call begin("write_shared")
  call MPI_File_write_shared(file, data, written, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_shared(file, data, wanted, MPI_INTEGER, status, error)
  call finish()

  call begin("write_all")
  call MPI_File_write_all(file, data, written, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_all(file, data, wanted, MPI_INTEGER, status, error)
  call finish()

  call begin("write_ordered")
  call MPI_File_write_ordered(file, data, written, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_ordered(file, data, wanted, MPI_INTEGER, status, error)
  call finish()

  call begin("write_at")
  call MPI_File_write_at(file, offset, data, written, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_at(file, offset, data, wanted, MPI_INTEGER, status, error)
  call finish()

  call begin("write_at_all")
  call MPI_File_write_at_all(file, offset, data, written, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_at_all(file, offset, data, wanted, MPI_INTEGER, status, error)
  call finish()

  call begin("write_all_begin")
  call MPI_File_write_all_begin(file, data, written, MPI_INTEGER, error)
  call MPI_File_write_all_end(file, data, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_all_begin(file, data, wanted, MPI_INTEGER, error)
  call MPI_File_read_all_end(file, data, status, error)
  call finish()

  call begin("write_ordered_begin")
  call MPI_File_write_ordered_begin(file, data, written, MPI_INTEGER, error)
  call MPI_File_write_ordered_end(file, data, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_ordered_begin(file, data, wanted, MPI_INTEGER, error)
  call MPI_File_read_ordered_end(file, data, status, error)
  call finish()

  call begin("write_at_all_begin")
  call MPI_File_write_at_all_begin(file, offset, data, written, MPI_INTEGER, error)
  call MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE, error)
  call turn()
  call MPI_File_read_at_all_begin(file, offset, data, wanted, MPI_INTEGER, error)
  call MPI_File_read_at_all_end(file, data, status, error)
  call finish()

  call begin("iwrite")
  call MPI_File_iwrite(file, data, written, MPI_INTEGER, request, error)
  call turn()
  call MPI_File_iread(file, data, wanted, MPI_INTEGER, request, error)
  call finish()

  call begin("iwrite_shared")
  call MPI_File_iwrite_shared(file, data, written, MPI_INTEGER, request, error)
  call turn()
  call MPI_File_iread_shared(file, data, wanted, MPI_INTEGER, request, error)
  call finish()

  call begin("iwrite_all")
  call MPI_File_iwrite_all(file, data, written, MPI_INTEGER, request, error)
  call turn()
  call MPI_File_iread_all(file, data, wanted, MPI_INTEGER, request, error)
  call finish()

  call begin("iwrite_at")
  call MPI_File_iwrite_at(file, offset, data, written, MPI_INTEGER, request, error)
  call turn()
  call MPI_File_iread_at(file, offset, data, wanted, MPI_INTEGER, request, error)
  call finish()

  call begin("iwrite_at_all")
  call MPI_File_iwrite_at_all(file, offset, data, written, MPI_INTEGER, request, error)
  call turn()
  call MPI_File_iread_at_all(file, offset, data, wanted, MPI_INTEGER, request, error)
  call finish()

  call MPI_Finalize(error)

contains

  ! A wrapper must set the error argument, so it is spoiled before each call that is checked.
  subroutine check()
    if (error /= MPI_SUCCESS) error stop "a call failed or left its error argument unset"
    error = 2001
  end subroutine

  subroutine begin(name)
    character(*), intent(in) :: name
    character(64) :: padded
    padded = name
    request = MPI_REQUEST_NULL
    error = 2001
    call MPI_File_open(MPI_COMM_WORLD, padded, MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, &
                       file, error)
    call check()
  end subroutine

  subroutine turn()
    call check()
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    call MPI_File_sync(file, error)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL, &
                           error)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    call check()
  end subroutine

  subroutine finish()
    integer :: count
    call check()
    if (request /= MPI_REQUEST_NULL) then
      call MPI_Wait(request, status, error)
    else
      call MPI_Get_count(status, MPI_INTEGER, count, error)
      if (count /= wanted) error stop "the status of a read is wrong"
    end if
    call MPI_File_close(file, error)
  end subroutine
end program

! Weir's timers for Fortran 2003. Compile this file with the program, and link libweirtimers.
! It follows <weir/weir.h>. Trailing blanks are no part of a name.
module weir
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: weir_region_begin, weir_region_end, weir_region_read
  public :: weir_format_duration, weir_format_rate, weir_format_bytes

  integer, parameter, public :: WEIR_REGION_OK = 0, WEIR_REGION_BAD_NAME = 1, &
    WEIR_REGION_NOT_OPEN = 2, WEIR_REGION_LEFT_OPEN = 3, WEIR_REGION_TOO_DEEP = 4, &
    WEIR_REGION_TOO_MANY = 5, WEIR_REGION_NOT_FOUND = 6

  type, bind(c), public :: weir_times
    real(c_double) :: elapsed, user, system, io, mpi
  end type

  type, bind(c), public :: weir_region
    integer(c_int64_t) :: calls
    type(weir_times) :: last, total
    logical(c_bool) :: is_running
  end type

  type, bind(c) :: quantity
    character(kind=c_char) :: text(32)
  end type

  abstract interface
    integer(c_int) function marker(name) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
    end function

    type(quantity) function formatter(amount) bind(c)
      import
      real(c_double), value :: amount
    end function
  end interface

  procedure(marker), bind(c, name="weir_region_begin") :: c_begin
  procedure(marker), bind(c, name="weir_region_end") :: c_end
  procedure(formatter), bind(c, name="weir_format_duration") :: c_duration
  procedure(formatter), bind(c, name="weir_format_rate") :: c_rate
  procedure(formatter), bind(c, name="weir_format_bytes") :: c_bytes

  interface
    integer(c_int) function c_read(path, region) bind(c, name="weir_region_read")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(weir_region), intent(out) :: region
    end function
  end interface

contains

  subroutine weir_region_begin(name, status)
    character(*), intent(in) :: name
    integer, intent(out), optional :: status
    call report(c_begin(trim(name)//c_null_char), status)
  end subroutine

  subroutine weir_region_end(name, status)
    character(*), intent(in) :: name
    integer, intent(out), optional :: status
    call report(c_end(trim(name)//c_null_char), status)
  end subroutine

  subroutine weir_region_read(path, region, status)
    character(*), intent(in) :: path
    type(weir_region), intent(out) :: region
    integer, intent(out), optional :: status
    call report(c_read(trim(path)//c_null_char, region), status)
  end subroutine

  function weir_format_duration(seconds) result(text)
    real(c_double), intent(in) :: seconds
    character(:), allocatable :: text
    text = text_of(c_duration(seconds))
  end function

  function weir_format_rate(bytes_per_second) result(text)
    real(c_double), intent(in) :: bytes_per_second
    character(:), allocatable :: text
    text = text_of(c_rate(bytes_per_second))
  end function

  function weir_format_bytes(bytes) result(text)
    real(c_double), intent(in) :: bytes
    character(:), allocatable :: text
    text = text_of(c_bytes(bytes))
  end function

  subroutine report(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    if (present(status)) status = outcome
  end subroutine

  function text_of(worded) result(text)
    type(quantity), intent(in) :: worded
    character(:), allocatable :: text
    character(size(worded%text)) :: whole
    whole = transfer(worded%text, whole)
    text = whole(:index(whole, c_null_char) - 1)
  end function
end module

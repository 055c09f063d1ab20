! Asks mpisan for checks from inside a program. Compile this file along with the program.
! It needs no library, and without mpisan its procedures do nothing.
!
! A datatype is an integer handle: with mpi_f08, pass datatype%MPI_VAL. A buffer has any type and
! rank, by the directives that MPI's own modules use: flang 19 cannot compile an assumed rank.
module mpisan
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: mpisan_is_active, mpisan_check_send, mpisan_check_receive, mpisan_assert_type
  public :: mpisan_print_datatype, mpisan_pause, mpisan_resume, mpisan_errors, mpisan_warnings

  ! As in mpisan.h.
  enum, bind(c)
    enumerator :: is_active, check_send, check_receive, assert_type, print_datatype
    enumerator :: pause_reports, resume_reports, count_errors, count_warnings
  end enum

  abstract interface
    integer(c_long) function runtime_entry(request, buffer, count, datatype) bind(c)
      import
      integer(c_int), value :: request, datatype
      type(c_ptr), value :: buffer
      integer(c_long), value :: count
    end function
  end interface

  interface
    type(c_funptr) function dlsym(library, symbol) bind(c, name='dlsym')
      import
      type(c_ptr), value :: library
      character(kind=c_char), intent(in) :: symbol(*)
    end function
  end interface

contains

  logical function mpisan_is_active()
    mpisan_is_active = ask(is_active, c_null_ptr, 0, 0) /= 0
  end function

  ! Checks now what a send, or a receive, would check of this buffer.
  subroutine mpisan_check_send(buffer, count, datatype)
    type(*), target :: buffer(*)
    !GCC$ ATTRIBUTES NO_ARG_CHECK :: buffer
    !DEC$ ATTRIBUTES NO_ARG_CHECK :: buffer
    !DIR$ IGNORE_TKR buffer
    integer, intent(in) :: count, datatype
    call tell(check_send, c_loc(buffer), count, datatype)
  end subroutine

  subroutine mpisan_check_receive(buffer, count, datatype)
    type(*), target :: buffer(*)
    !GCC$ ATTRIBUTES NO_ARG_CHECK :: buffer
    !DEC$ ATTRIBUTES NO_ARG_CHECK :: buffer
    !DIR$ IGNORE_TKR buffer
    integer, intent(in) :: count, datatype
    call tell(check_receive, c_loc(buffer), count, datatype)
  end subroutine

  ! Reports an error unless the datatype describes the variable, and would suit an array of them.
  subroutine mpisan_assert_type(variable, datatype)
    type(*), target :: variable(*)
    !GCC$ ATTRIBUTES NO_ARG_CHECK :: variable
    !DEC$ ATTRIBUTES NO_ARG_CHECK :: variable
    !DIR$ IGNORE_TKR variable
    integer, intent(in) :: datatype
    call tell(assert_type, c_loc(variable), 1, datatype)
  end subroutine

  subroutine mpisan_print_datatype(datatype)
    integer, intent(in) :: datatype
    call tell(print_datatype, c_null_ptr, 1, datatype)
  end subroutine

  ! Between these, this thread's findings are dropped. They nest.
  subroutine mpisan_pause()
    call tell(pause_reports, c_null_ptr, 0, 0)
  end subroutine

  subroutine mpisan_resume()
    call tell(resume_reports, c_null_ptr, 0, 0)
  end subroutine

  ! What this process has reported so far.
  integer function mpisan_errors()
    mpisan_errors = ask(count_errors, c_null_ptr, 0, 0)
  end function

  integer function mpisan_warnings()
    mpisan_warnings = ask(count_warnings, c_null_ptr, 0, 0)
  end function

  subroutine tell(request, buffer, count, datatype)
    integer(c_int), intent(in) :: request
    type(c_ptr), intent(in) :: buffer
    integer, intent(in) :: count, datatype
    integer, volatile :: ignored
    ignored = ask(request, buffer, count, datatype)
  end subroutine

  integer function ask(request, buffer, count, datatype)
    integer(c_int), intent(in) :: request
    type(c_ptr), intent(in) :: buffer
    integer, intent(in) :: count, datatype
    procedure(runtime_entry), pointer :: runtime
    type(c_funptr) :: address

    ask = 0
    address = dlsym(c_null_ptr, c_char_'mpisan_api_fortran_v1' // c_null_char)
    if (.not. c_associated(address)) return
    call c_f_procpointer(address, runtime)
    ask = int(runtime(request, buffer, int(count, c_long), int(datatype, c_int)))
  end function
end module

! Prints everything that a Fortran binding converts. Built with -DMPIF_H, -DUSE_MPI or -DUSE_F08.
#ifdef USE_F08
#define HANDLE(class) type(class)
#define VALUE_OF(handle) handle%MPI_VAL
#define STATUS(name) type(MPI_Status) :: name
#define STATUSES(name, count) type(MPI_Status) :: name(count)
#define FIELD(status, field) status%field
#define FIELD_AT(statuses, i, field) statuses(i)%field
#else
#define HANDLE(class) integer
#define VALUE_OF(handle) handle
#define STATUS(name) integer :: name(MPI_STATUS_SIZE)
#define STATUSES(name, count) integer :: name(MPI_STATUS_SIZE, count)
#define FIELD(status, field) status(field)
#define FIELD_AT(statuses, i, field) statuses(field, i)
#endif

module conversions
  use, intrinsic :: iso_c_binding
#if defined(USE_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#ifdef MPIF_H
  include 'mpif.h'
#endif
  integer :: ierr, rank, out
  HANDLE(MPI_Comm) :: watched

  interface
    ! In handles.c.
    subroutine exchange_in_c(comm, datatype, request, op, inbox) bind(c)
      import
      integer(c_int) :: comm, datatype, request, op, inbox(*)
    end subroutine
  end interface

contains

  ! Each receive gets its message only when its turn has come, so the order is fixed.
  subroutine completions()
    integer, asynchronous :: inbox(4)
    integer :: i, which, done, indices(4), length
    logical :: flag
    HANDLE(MPI_Request) :: requests(4)
    STATUS(status)
    STATUSES(statuses, 4)

    do i = 1, 4
      call MPI_Irecv(inbox(i), 1, MPI_INTEGER, MPI_ANY_SOURCE, i, MPI_COMM_SELF, requests(i), ierr)
    end do
    call MPI_Testany(4, requests, which, flag, status, ierr)
    write(out, *) 'testany, none ready', flag, which == MPI_UNDEFINED
    call MPI_Testsome(4, requests, done, indices, statuses, ierr)
    write(out, *) 'testsome, none ready', done
    call MPI_Testall(4, requests, flag, MPI_STATUSES_IGNORE, ierr)
    write(out, *) 'testall', flag, transfer(flag, 0)
    call release(3)
    call MPI_Waitany(4, requests, which, status, ierr)
    call MPI_Get_count(status, MPI_INTEGER, length, ierr)
    write(out, *) 'waitany', which, FIELD(status, MPI_SOURCE), FIELD(status, MPI_TAG), length
    call release(1)
    call MPI_Waitsome(4, requests, done, indices, statuses, ierr)
    write(out, *) 'waitsome', done, indices(1), FIELD_AT(statuses, 1, MPI_TAG)
    call release(4)
    flag = .false.
    do while (.not. flag)
      call MPI_Testany(4, requests, which, flag, MPI_STATUS_IGNORE, ierr)
    end do
    write(out, *) 'testany', which, transfer(flag, 0)
    call release(2)
    done = 0
    do while (done == 0)
      call MPI_Testsome(4, requests, done, indices, MPI_STATUSES_IGNORE, ierr)
    end do
    write(out, *) 'testsome', done, indices(1), inbox
    write(out, *) 'null', (VALUE_OF(requests(i)) == VALUE_OF(MPI_REQUEST_NULL), i = 1, 4)
    call MPI_Waitany(4, requests, which, status, ierr)
    call MPI_Waitsome(4, requests, done, indices, statuses, ierr)
    write(out, *) 'all null', which, done, MPI_UNDEFINED, FIELD(status, MPI_TAG) == MPI_ANY_TAG

    call MPI_Irecv(inbox, 4, MPI_INTEGER, 0, 9, MPI_COMM_SELF, requests(1), ierr)
    call MPI_Cancel(requests(1), ierr)
    call MPI_Wait(requests(1), status, ierr)
    call MPI_Test_cancelled(status, flag, ierr)
    write(out, *) 'cancelled', flag
  end subroutine

  subroutine release(tag)
    integer, intent(in) :: tag
    integer :: message(1)
    message = 10 * tag
    call MPI_Send(message, 1, MPI_INTEGER, 0, tag, MPI_COMM_SELF, ierr)
  end subroutine

  subroutine logicals_and_strings()
    logical :: periods(2), flag
    integer :: sizes(2), place(2), length
    character(len=MPI_MAX_OBJECT_NAME) :: name
    character(len=12) :: text
    HANDLE(MPI_Comm) :: grid
    HANDLE(MPI_Info) :: info

    call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 1], [.true., .false.], .false., grid, ierr)
    call MPI_Cart_get(grid, 2, sizes, periods, place, ierr)
    write(out, *) 'grid', sizes, periods, transfer(periods, sizes), place
    call MPI_Comm_set_name(grid, 'the grid   ', ierr)
    call MPI_Comm_get_name(grid, name, length, ierr)
    write(out, *) 'name [', name(:12), ']', length
    call MPI_Comm_free(grid, ierr)
    call MPI_Info_create(info, ierr)
    call MPI_Info_set(info, 'key ', 'a value  ', ierr)
    text = 'xxxxxxxxxxxx'
    call MPI_Info_get(info, 'key', len(text), text, flag, ierr)
    write(out, *) 'info [', text, ']', flag
    call MPI_Info_free(info, ierr)
  end subroutine

  ! The lengths of strings follow ierror, and one offset is past 32 bits.
  subroutine files()
    HANDLE(MPI_File) :: file
    integer(MPI_OFFSET_KIND) :: place
    integer :: data(2), length
    STATUS(status)

    call MPI_File_open(MPI_COMM_SELF, 'data' // achar(48 + rank) // '  ', &
                       MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file, ierr)
    call MPI_File_set_view(file, 8_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'native ', MPI_INFO_NULL, ierr)
    data = [5, 6]
    call MPI_File_write_at(file, 1_MPI_OFFSET_KIND, data, 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierr)
    call MPI_File_read_at(file, 2_MPI_OFFSET_KIND, data, 1, MPI_INTEGER, status, ierr)
    call MPI_Get_count(status, MPI_INTEGER, length, ierr)
    call MPI_File_get_byte_offset(file, 2_MPI_OFFSET_KIND**32, place, ierr)
    write(out, *) 'file', data, length, place
    call MPI_File_close(file, ierr)
  end subroutine

  subroutine copy_attribute(comm, keyval, state, old, new, flag, ierror)
    HANDLE(MPI_Comm) :: comm
    integer :: keyval, ierror
    integer(MPI_ADDRESS_KIND) :: state, old, new
    logical :: flag
    new = old + state
    flag = .true.
    ierror = MPI_SUCCESS
  end subroutine

  subroutine delete_attribute(comm, keyval, attribute, state, ierror)
    HANDLE(MPI_Comm) :: comm
    integer :: keyval, ierror
    integer(MPI_ADDRESS_KIND) :: attribute, state
    write(out, *) 'deleted', attribute, state
    ierror = MPI_SUCCESS
  end subroutine

  subroutine on_error(comm, code)
    HANDLE(MPI_Comm) :: comm
    integer :: code, class, ierror
    call MPI_Error_class(code, class, ierror)
    write(out, *) 'handler', VALUE_OF(comm) == VALUE_OF(watched), class == MPI_ERR_RANK
  end subroutine

  subroutine attributes_and_handlers()
    integer :: keyval, class, code, message(1)
    integer(MPI_ADDRESS_KIND) :: attribute
    logical :: flag
    HANDLE(MPI_Comm) :: copy
    HANDLE(MPI_Errhandler) :: handler

    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, attribute, flag, ierr)
    write(out, *) 'largest tag', attribute, flag
    call MPI_Comm_dup(MPI_COMM_WORLD, watched, ierr)
    call MPI_Comm_create_keyval(copy_attribute, delete_attribute, keyval, 7_MPI_ADDRESS_KIND, ierr)
    call MPI_Comm_set_attr(watched, keyval, 2_MPI_ADDRESS_KIND**40, ierr)
    call MPI_Comm_dup(watched, copy, ierr)
    call MPI_Comm_get_attr(copy, keyval, attribute, flag, ierr)
    write(out, *) 'attribute', attribute, flag
    call MPI_Comm_free(copy, ierr)

    call MPI_Comm_create_errhandler(on_error, handler, ierr)
    call MPI_Comm_set_errhandler(watched, handler, ierr)
    message = 0
    call MPI_Send(message, 1, MPI_INTEGER, 99, 0, watched, code)
    call MPI_Error_class(code, class, ierr)
    write(out, *) 'returned', class == MPI_ERR_RANK
#ifdef USE_F08
    call MPI_Send(message, 1, MPI_INTEGER, 99, 0, watched)
    call MPI_Barrier(comm=watched)
#endif
    call MPI_Errhandler_free(handler, ierr)
    call MPI_Comm_free(watched, ierr)
    call MPI_Comm_free_keyval(keyval, ierr)
  end subroutine

  ! Neither commutative nor associative, so any change of order would show in the bits.
  subroutine blend(from, into, length, datatype)
    type(c_ptr), value :: from, into
    integer :: length
    HANDLE(MPI_Datatype) :: datatype
    real(8), pointer :: a(:), b(:)
    if (VALUE_OF(datatype) /= VALUE_OF(MPI_DOUBLE_PRECISION)) error stop 'wrong datatype handle'
    call c_f_pointer(from, a, [length])
    call c_f_pointer(into, b, [length])
    b = a / 3 + b / 7
  end subroutine

  subroutine sentinels_and_reductions()
    real(8), volatile :: values(3), results(3)
    integer(MPI_ADDRESS_KIND) :: place(1)
    HANDLE(MPI_Datatype) :: absolute
    HANDLE(MPI_Op) :: op
    HANDLE(MPI_Request) :: request

    values = [0.1d0, 0.2d0, 0.3d0] + rank
    call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierr)
    write(out, '(a, 3z17)') 'in place', values
    values = values * (rank + 2)
    call MPI_Op_create(blend, .false., op, ierr)
    call MPI_Allreduce(values, results, 3, MPI_DOUBLE_PRECISION, op, MPI_COMM_WORLD, ierr)
    call MPI_Reduce_local(values, results, 3, MPI_DOUBLE_PRECISION, op, ierr)
    call MPI_Iallreduce(results, values, 3, MPI_DOUBLE_PRECISION, op, MPI_COMM_WORLD, request, ierr)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    call MPI_Op_free(op, ierr)
    write(out, '(a, 6z17)') 'callback', results, values
    call MPI_Get_address(results, place(1), ierr)
    call MPI_Type_create_hindexed(1, [3], place, MPI_DOUBLE_PRECISION, absolute, ierr)
    call MPI_Type_commit(absolute, ierr)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 1, MPI_COMM_WORLD, ierr)
    call MPI_Type_free(absolute, ierr)
    write(out, '(a, 3z17)') 'bottom', results
  end subroutine

  ! C uses our communicator, frees our datatype, and gives back a request and an operation.
  subroutine mixed_languages()
    HANDLE(MPI_Comm) :: comm
    HANDLE(MPI_Datatype) :: pair
    HANDLE(MPI_Request) :: request
    HANDLE(MPI_Op) :: op
    integer, asynchronous :: inbox(2)
    integer :: product(2)
    STATUS(status)

    call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierr)
    call MPI_Type_contiguous(2, MPI_INTEGER, pair, ierr)
    call MPI_Type_commit(pair, ierr)
    call exchange_in_c(VALUE_OF(comm), VALUE_OF(pair), VALUE_OF(request), VALUE_OF(op), inbox)
    call MPI_Wait(request, status, ierr)
    call MPI_Allreduce(inbox, product, 2, MPI_INTEGER, op, MPI_COMM_WORLD, ierr)
    call MPI_Op_free(op, ierr)
    write(out, *) 'from C', inbox, FIELD(status, MPI_SOURCE), product, VALUE_OF(pair) == VALUE_OF(MPI_DATATYPE_NULL)
    call MPI_Comm_free(comm, ierr)
  end subroutine
end module

program transparency
  use conversions
  implicit none

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  open(newunit=out, file='output' // achar(48 + rank), status='replace')
  call completions()
  call logicals_and_strings()
  call files()
  call attributes_and_handlers()
  call sentinels_and_reductions()
  call mixed_languages()
  call MPI_Finalize(ierr)
  write(out, *) 'finalized', ierr
  close(out)
end program

! An mpi_f08 callback, which asks MPI about its datatype, changes its input in a nonblocking reduction.
! expect: user-op-misuse
! ranks: 2
! modes: asan valgrind run
! says: MPI_Iallreduce at f08_pending_reduction.F90:
module operators
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  type(MPI_Datatype) :: expected
  logical :: is_pending = .false.
contains
  subroutine add(from, into, length, datatype) ! BUG
    type(c_ptr), value :: from, into
    integer :: length, bytes
    type(MPI_Datatype) :: datatype
    integer, pointer :: a(:), b(:)
    if (datatype /= expected) error stop 2
    call MPI_Type_size(datatype, bytes)
    call c_f_pointer(from, a, [length * bytes / 4])
    call c_f_pointer(into, b, [length * bytes / 4])
    b = a + b
#ifndef FIXED
    if (is_pending) a = 0
#endif
  end subroutine
end module

program f08_pending_reduction
  use operators
  implicit none
  integer, asynchronous :: mine(6), total(6)
  type(MPI_Op) :: op
  type(MPI_Request) :: request

  call MPI_Init()
  call MPI_Type_contiguous(3, MPI_INTEGER, expected)
  call MPI_Type_commit(expected)
  call MPI_Op_create(add, .true., op)
  mine = 1; total = 5
  call MPI_Reduce_local(mine, total, 2, expected, op)
  if (any(total /= 6)) error stop 3
  is_pending = .true.
  call MPI_Iallreduce(mine, total, 2, expected, op, MPI_COMM_WORLD, request)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Op_free(op)
  call MPI_Type_free(expected)
  call MPI_Finalize()
  if (any(total /= 2)) stop 1
end program

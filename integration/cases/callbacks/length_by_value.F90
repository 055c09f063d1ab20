! A callback gives VALUE to its length as well as to its pointers.
! expect: user-op-misuse
! ranks: 1
! modes: asan valgrind run
! says: takes its length 'length' by value
subroutine add(from, into, length, datatype) ! BUG
  use, intrinsic :: iso_c_binding
  implicit none
  type(c_ptr), value :: from, into
#ifdef FIXED
  integer :: length, datatype
#else
  integer, value :: length, datatype
#endif
  integer, pointer :: a(:), b(:)
  call c_f_pointer(from, a, [length])
  call c_f_pointer(into, b, [length])
  b = a + b
end subroutine

program length_by_value
  implicit none
  include 'mpif.h'
  external add
  integer :: ones(5), total(5), op, ierr

  call MPI_Init(ierr)
  ones = 1; total = 2
  call MPI_Op_create(add, .true., op, ierr)
  call MPI_Reduce_local(ones, total, 5, MPI_INTEGER, op, ierr)
  call MPI_Op_free(op, ierr)
  call MPI_Finalize(ierr)
  if (any(total /= 3)) stop 1
end program

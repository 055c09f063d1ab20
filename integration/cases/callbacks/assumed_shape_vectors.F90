! A callback declares its vectors with an assumed shape, so it takes the data for a descriptor.
! expect: user-op-misuse
! ranks: 2
! modes: asan valgrind run
! says: reduction callback 'operators::add' declares 'from' with an assumed or deferred shape
module operators
  implicit none
contains
  subroutine add(from, into, length, datatype) ! BUG
    integer :: length, datatype
#ifdef FIXED
    real(8) :: from(length), into(length)
#else
    real(8) :: from(:), into(:)
#endif
    into(:length) = from(:length) + into(:length)
  end subroutine
end module

program assumed_shape_vectors
  use mpi
  use operators
  implicit none
  real(8) :: mine(9), total(9)
  integer :: op, ierr

  call MPI_Init(ierr)
  mine = 2
  call MPI_Op_create(add, .true., op, ierr)
  call MPI_Allreduce(mine, total, 9, MPI_DOUBLE_PRECISION, op, MPI_COMM_WORLD, ierr)
  call MPI_Op_free(op, ierr)
  call MPI_Finalize(ierr)
  if (any(total /= 4)) stop 1
end program

! MPI_Get_address stores into an element of a default integer array.
! expect: type-mismatch
! ranks: 1
! modes: asan valgrind run
! says: 'places(1)' is integer(4)
program address_into_default_integer
  implicit none
  include 'mpif.h'
#ifdef FIXED
  integer(MPI_ADDRESS_KIND) :: places(2)
#else
  integer :: places(2)
#endif
  real :: pair(2)
  integer :: ierr

  call MPI_Init(ierr)
  call MPI_Get_address(pair(1), places(1), ierr) ! BUG
  call MPI_Get_address(pair(2), places(2), ierr)
  if (places(2) - places(1) /= 4) stop 1
  call MPI_Finalize(ierr)
end program

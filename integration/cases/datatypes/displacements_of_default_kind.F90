! Byte displacements are default integers, in an array long enough to hide the overrun.
! expect: type-mismatch
! ranks: 1
! modes: asan valgrind run
! says: array_of_displacements
program displacements_of_default_kind
  implicit none
  include 'mpif.h'
#ifdef FIXED
  integer(MPI_ADDRESS_KIND) :: offsets(16)
#else
  integer :: offsets(16)
#endif
  integer :: lengths(16), picked, ierr

  call MPI_Init(ierr)
  lengths = 1
  offsets = 0
  offsets(2) = 24
  call MPI_Type_create_hindexed(2, lengths, offsets, MPI_REAL, picked, ierr) ! BUG
  call MPI_Type_free(picked, ierr)
  call MPI_Finalize(ierr)
end program

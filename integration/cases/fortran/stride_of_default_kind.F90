! A stride in bytes is computed in default integers.
! expect: type-mismatch
! ranks: 1
! modes: asan valgrind run
! says: '8*rows' is a default integer
! says: MPI_ADDRESS_KIND
program stride_of_default_kind
  implicit none
  include 'mpif.h'
  integer :: rows, row_type
  integer :: ierr

  call MPI_Init(ierr)
  rows = 5 + command_argument_count()
#ifdef FIXED
  call MPI_Type_create_hvector(3, 1, 8_MPI_ADDRESS_KIND * rows, MPI_REAL8, row_type, ierr)
#else
  call MPI_Type_create_hvector(3, 1, 8 * rows, MPI_REAL8, row_type, ierr) ! BUG
#endif
  call MPI_Type_free(row_type, ierr)
  call MPI_Finalize(ierr)
end program

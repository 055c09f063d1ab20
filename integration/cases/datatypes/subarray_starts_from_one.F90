! A subarray's starts are Fortran indexes, so its last column lies outside the array.
! expect: invalid-argument
! ranks: 1
! modes: asan valgrind run
! says: dimension 2 of 2
! says: starts count from 0
! status: nonzero
program subarray_starts_from_one
  use mpi
  implicit none
  integer :: starts(2), last_column, ierr

  call MPI_Init(ierr)
  starts = [2, 6]
#ifdef FIXED
  starts = starts - 1
#endif
  call MPI_Type_create_subarray(2, [6, 6], [4, 1], starts, MPI_ORDER_FORTRAN, MPI_REAL, last_column, ierr) ! BUG
  call MPI_Type_free(last_column, ierr)
  call MPI_Finalize(ierr)
end program

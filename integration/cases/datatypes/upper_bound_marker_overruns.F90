! An MPI-1 struct with MPI_UB steps twice as far as the array's rows lie apart.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
program upper_bound_marker_overruns
  implicit none
  include 'mpif.h'
  integer, allocatable :: table(:, :)
  integer :: firsts(5), step, spaced, ierr

  call MPI_Init(ierr)
  allocate(table(4, 5), source=0)
#ifdef FIXED
  step = 16
#else
  step = 32
#endif
  call MPI_Type_struct(2, [1, 1], [0, step], [MPI_INTEGER, MPI_UB], spaced, ierr)
  call MPI_Type_commit(spaced, ierr)
  call MPI_Gather(table, 5, spaced, firsts, 5, MPI_INTEGER, 0, MPI_COMM_SELF, ierr) ! BUG
  call MPI_Type_free(spaced, ierr)
  deallocate(table)
  call MPI_Finalize(ierr)
end program

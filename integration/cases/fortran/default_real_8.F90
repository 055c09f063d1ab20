! The compiler doubles the default real, but the library keeps its MPI_REAL.
! expect: type-mismatch
! ranks: 1
! modes: asan valgrind run
! says: -fdefault-real-8
! flags: -fdefault-real-8
program default_real_8
  implicit none
  include 'mpif.h'
  real :: levels(10)
  integer :: ierr

  call MPI_Init(ierr)
  levels = 1
#ifdef FIXED
  call MPI_Bcast(levels, 10, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
#else
  call MPI_Bcast(levels, 10, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! BUG
#endif
  call MPI_Finalize(ierr)
end program

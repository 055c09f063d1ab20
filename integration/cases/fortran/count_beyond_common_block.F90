! A COMMON block is sent whole from its first member, with one element too many.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! says: 8 bytes past the end
program count_beyond_common_block
  implicit none
  include 'mpif.h'
  real(8) :: dt, tolerance, limit
  common /settings/ dt, tolerance, limit
  real(8) :: copy(4)
  integer :: ierr

  call MPI_Init(ierr)
  dt = 1; tolerance = 2; limit = 3
#ifdef FIXED
  call MPI_Allgather(dt, 3, MPI_REAL8, copy, 3, MPI_REAL8, MPI_COMM_SELF, ierr)
#else
  call MPI_Allgather(dt, 4, MPI_REAL8, copy, 4, MPI_REAL8, MPI_COMM_SELF, ierr) ! BUG
#endif
  call MPI_Finalize(ierr)
end program

! A compiler flag packs a COMMON block, which leaves its double off its alignment.
! expect: misaligned-element
! ranks: 1
! modes: asan valgrind run
! flags: -fno-align-commons
! says: 'dt'
program packed_common_block
  implicit none
  include 'mpif.h'
  integer :: steps, ierr
  real(8) :: dt
#ifdef FIXED
  common /settings/ dt, steps
#else
  common /settings/ steps, dt
#endif

  call MPI_Init(ierr)
  steps = 1; dt = 2
  call MPI_Allreduce(MPI_IN_PLACE, dt, 1, MPI_REAL8, MPI_MIN, MPI_COMM_WORLD, ierr) ! BUG
  call MPI_Finalize(ierr)
end program

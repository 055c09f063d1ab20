! A count runs past a module array, which only its declaration can tell without ASan.
! expect: buffer-overflow
! ranks: 2
! modes: asan valgrind run
! flags: -O2
! says: past the end of 'halo'
module storage
  real(8) :: halo(0:9), received(12)
end module
program module_array_overrun
  use mpi
  use storage
  implicit none
  integer :: rank, count, ierr
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
#ifdef FIXED
  count = 6
#else
  count = 7
#endif
  if (rank == 0) call MPI_Send(halo(4), count, MPI_REAL8, 1, 0, MPI_COMM_WORLD, ierr) ! BUG
  if (rank == 1) call MPI_Recv(received, 12, MPI_REAL8, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
  call MPI_Finalize(ierr)
end program

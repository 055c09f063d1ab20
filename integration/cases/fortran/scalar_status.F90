! The status of MPI_Recv is a scalar integer instead of an array of MPI_STATUS_SIZE, so its neighbours are overwritten.
! expect: buffer-overflow
! ranks: 2
! modes: asan valgrind run
! says: past the end of 'status'
! says: dimension(MPI_STATUS_SIZE)
program scalar_status
  implicit none
  include 'mpif.h'
#ifdef FIXED
  integer :: status(MPI_STATUS_SIZE)
#else
  integer :: status
#endif
  integer :: rank, steps, ierr

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  steps = merge(30, 0, rank == 0)
  if (rank == 0) then
    call MPI_Send(steps, 1, MPI_INTEGER, 1, 5, MPI_COMM_WORLD, ierr)
  else
    call MPI_Recv(steps, 1, MPI_INTEGER, 0, 5, MPI_COMM_WORLD, status, ierr) ! BUG
  end if
  call MPI_Finalize(ierr)
  if (steps /= 30) stop 1
end program

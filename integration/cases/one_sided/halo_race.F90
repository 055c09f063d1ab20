! A halo exchange counts its displacement from 1, so the put lands on a cell that its owner sends.
! expect: rma-race
! ranks: 2
! modes: asan valgrind run
! says: cells(1)
program halo_race
  use mpi
  implicit none
  double precision, asynchronous :: cells(0:4)
  integer(MPI_ADDRESS_KIND) :: bytes, ghost
  integer :: rank, win, ierror

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  cells = rank
  bytes = 5 * 8
#ifdef FIXED
  ghost = 0
#else
  ghost = 1
#endif
  call MPI_Win_create(cells, bytes, 8, MPI_INFO_NULL, MPI_COMM_WORLD, win, ierror)
  call MPI_Win_fence(0, win, ierror)
  call MPI_Put(cells(1), 1, MPI_DOUBLE_PRECISION, 1 - rank, ghost, 1, MPI_DOUBLE_PRECISION, win, ierror)  ! BUG
  call MPI_Win_fence(0, win, ierror)
  call MPI_Win_free(win, ierror)
  call MPI_Finalize(ierror)
  if (cells(0) /= 1 - rank) stop 1
end program

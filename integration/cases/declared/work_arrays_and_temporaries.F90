! Optimised Fortran that uses one storage as several types, and passes temporaries that share stack slots or sit on the heap.
! expect: clean
! ranks: 2
! modes: asan valgrind run
! flags: -O2 -fallow-argument-mismatch -w
subroutine share_pivots(pivots, n)
  use mpi
  integer :: n, pivots(n), ierr
  pivots = 3
  call MPI_Bcast(pivots, n, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine share_common_as_integers()
  use mpi
  integer :: words(6), ierr
  common /scratch/ words
  call MPI_Bcast(words, 6, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
end subroutine

subroutine swap_temporaries(n, peer)
  use mpi
  implicit none
  integer :: n, peer, ierr, wholes(12), status(MPI_STATUS_SIZE)
  real(8) :: later(4)
  real(8), allocatable :: table(:, :)
  integer, allocatable :: rounded(:)
  call MPI_Sendrecv([n, n, n, n, n, n, n, n, n, n, n, peer], 12, MPI_INTEGER, peer, 0, &
                    wholes, 12, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, status, ierr)
  later = wholes(1)
  call MPI_Bcast(later, 4, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
  allocate(table(3, n), rounded(n))
  table = 1
  call MPI_Sendrecv(nint(table(1, :)), n, MPI_INTEGER, peer, 0, rounded, n, MPI_INTEGER, peer, 0, MPI_COMM_WORLD, status, ierr)
  call MPI_Sendrecv(table(2, :), n, MPI_REAL8, peer, 0, later, 4, MPI_REAL8, peer, 0, MPI_COMM_WORLD, status, ierr)
end subroutine

program work_arrays_and_temporaries
  use mpi
  implicit none
  real(8) :: work(40), first, rest(2), reals(2)
  real(8), allocatable :: pool(:)
  integer :: halves(4), rank, ierr
  equivalence (reals, halves)
  common /scratch/ first, rest
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  allocate(pool(40))
  call share_pivots(work(21), 8)
  call share_pivots(pool(21), 8)
  first = 0; rest = 0; reals = 0
  call MPI_Bcast(first, 3, MPI_REAL8, 0, MPI_COMM_WORLD, ierr)
  call share_common_as_integers()
  call MPI_Bcast(halves, 4, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  call swap_temporaries(4, 1 - rank)
  deallocate(pool)
  call MPI_Finalize(ierr)
end program

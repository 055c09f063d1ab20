! Correct arguments that look wrong: macros, sentinels, statuses in larger arrays and dummies of size 1.
! expect: clean
! ranks: 1
! modes: asan valgrind run
! flags: -fallow-argument-mismatch
#define WORLD_AND_ERROR MPI_COMM_WORLD, ierr
subroutine wait_for(count, requests, statuses)
  implicit none
  include 'mpif.h'
  integer :: count, requests(1), statuses(1), ierr
  call MPI_Waitall(count, requests, statuses, ierr)
  call MPI_Waitall(count, requests, MPI_STATUSES_IGNORE, ierr)
  call MPI_Wait(requests(1), statuses, ierr)
end subroutine

program old_idioms
  implicit none
  include 'mpif.h'
  integer :: work(40), requests(2), pair(2), inbox(3), outbox(3)
  integer(MPI_ADDRESS_KIND) :: wide, bound
  equivalence (pair, wide)
  integer :: ierr

  call MPI_Init(ierr)
  outbox = 1
  call MPI_Barrier(WORLD_AND_ERROR)
  call MPI_Sendrecv(outbox, 3, MPI_INTEGER, 0, 0, inbox, 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, work(9), ierr)
  requests = MPI_REQUEST_NULL
  call wait_for(2, requests, work)
  call MPI_Type_get_extent(MPI_REAL, bound, wide, ierr)
  if (wide /= 4) stop 1
  call MPI_Finalize(ierr)
end program

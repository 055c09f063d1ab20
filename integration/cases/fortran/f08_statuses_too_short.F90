! An mpi_f08 array of statuses is shorter than the array of requests.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! says: past the end of 'statuses'
program f08_statuses_too_short
  use mpi_f08
  implicit none
#ifdef FIXED
  type(MPI_Status) :: statuses(2)
#else
  type(MPI_Status) :: statuses(1)
#endif
  type(MPI_Request) :: requests(2)
  integer, asynchronous :: inbox, outbox = 1
  integer :: ierr

  call MPI_Init(ierr)
  call MPI_Irecv(inbox, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(1), ierr)
  call MPI_Isend(outbox, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(2), ierr)
  call MPI_Waitall(2, requests, statuses, ierr) ! BUG
  call MPI_Finalize(ierr)
end program

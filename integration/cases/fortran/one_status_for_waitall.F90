! MPI_Waitall is given one status for two requests.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! says: dimension(MPI_STATUS_SIZE, 2)
program one_status_for_waitall
  implicit none
  include 'mpif.h'
#ifdef FIXED
  integer :: statuses(MPI_STATUS_SIZE, 2)
#else
  integer :: statuses(MPI_STATUS_SIZE)
#endif
  integer :: requests(2), inbox, outbox = 1
  integer :: ierr

  call MPI_Init(ierr)
  call MPI_Irecv(inbox, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(1), ierr)
  call MPI_Isend(outbox, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(2), ierr)
  call MPI_Waitall(2, requests, statuses, ierr) ! BUG
  call MPI_Finalize(ierr)
end program

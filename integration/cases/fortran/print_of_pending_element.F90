! An element of a pending receive is printed, which only libgfortran loads.
! expect: pending-buffer-access
! ranks: 1
! modes: asan valgrind run
! says: load from
! says: inbox(-1)
program print_of_pending_element
  use mpi
  implicit none
  real(8), asynchronous :: inbox(-2:3), outbox(4)
  integer :: request
  integer :: ierr

  call MPI_Init(ierr)
  inbox = 0; outbox = 1
  call MPI_Irecv(inbox, 4, MPI_REAL8, 0, 0, MPI_COMM_SELF, request, ierr)
#ifdef FIXED
  print *, inbox(2)
#else
  print *, inbox(-1) ! BUG
#endif
  call MPI_Send(outbox, 4, MPI_REAL8, 0, 0, MPI_COMM_SELF, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Finalize(ierr)
end program

! A row is written while a column that crosses it is being received. Pending sends may be written.
! expect: pending-buffer-access
! ranks: 1
! modes: asan valgrind run
! says: field(3, 2)
program write_of_pending_section
  use mpi
  implicit none
  real(8), asynchronous :: field(5, 3), outbox(4)
  character(len=200) :: line
  integer :: request, sent
  integer :: ierr

  call MPI_Init(ierr)
  field = 0; outbox = 1
  call MPI_Isend(outbox, 4, MPI_REAL8, 0, 1, MPI_COMM_SELF, sent, ierr)
  write(line, *) outbox, outbox(1)
  call MPI_Recv(field, 4, MPI_REAL8, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE, ierr)
  call MPI_Wait(sent, MPI_STATUS_IGNORE, ierr)
  call MPI_Irecv(field(1, 2), 4, MPI_REAL8, 0, 0, MPI_COMM_SELF, request, ierr)
#ifdef FIXED
  write(line, *) field(5, :)
#else
  write(line, *) field(3, :) ! BUG
#endif
  call MPI_Send(outbox, 4, MPI_REAL8, 0, 0, MPI_COMM_SELF, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Finalize(ierr)
end program

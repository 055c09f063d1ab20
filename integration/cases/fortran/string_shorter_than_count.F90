! A string is sent with the length of a longer one.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! says: character(len=32)
program string_shorter_than_count
  use mpi
  implicit none
  character(len=32) :: title
  character(len=80) :: line
  integer :: ierr

  call MPI_Init(ierr)
  title = 'run 7'
#ifdef FIXED
  call MPI_Sendrecv(title, len(title), MPI_CHARACTER, 0, 0, line, 80, MPI_CHARACTER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE, ierr)
#else
  call MPI_Sendrecv(title, 80, MPI_CHARACTER, 0, 0, line, 80, MPI_CHARACTER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE, ierr) ! BUG
#endif
  call MPI_Finalize(ierr)
end program

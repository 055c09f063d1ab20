! A callback on MPI_COMM_SELF receives the last message, inside MPI_Finalize.
! expect: clean
! ranks: 2
! modes: asan valgrind run
module last_words
  use mpi
  implicit none
  integer :: rank, request, received = 0
contains
  subroutine listen(comm, keyval, attribute, state, ierror)
    integer :: comm, keyval, ierror
    integer(MPI_ADDRESS_KIND) :: attribute, state
    call MPI_Recv(received, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  end subroutine
end module

program clean_up
  use last_words
  implicit none
  integer :: keyval, ierror
  integer, save :: sent = 5
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, listen, keyval, 0_MPI_ADDRESS_KIND, ierror)
  call MPI_Comm_set_attr(MPI_COMM_SELF, keyval, 0_MPI_ADDRESS_KIND, ierror)
  call MPI_Isend(sent, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request, ierror)
  call MPI_Finalize(ierror)
  if (received /= 5) error stop
end program

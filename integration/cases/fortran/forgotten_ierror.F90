! A call has no ierror, where the previous call has left the address of a variable in its place.
! expect: invalid-argument
! ranks: 1
! modes: asan valgrind run
! says: MPI_Bcast is called without its ierror argument
! says: it takes 6, but is given 5
program forgotten_ierror
  implicit none
  include 'mpif.h'
  integer :: sizes(2), most
  integer :: ierr

  call MPI_Init(ierr)
  sizes = [3, 4]
  call MPI_Allreduce(sizes(1), most, 1, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, ierr)
#ifdef FIXED
  call MPI_Bcast(sizes(1), max(1, 2), MPI_INTEGER, 0, &
                 MPI_COMM_WORLD, ierr)
#else
  call MPI_Bcast(sizes(1), max(1, 2), MPI_INTEGER, 0, & ! BUG
                 MPI_COMM_WORLD) ! BUG
#endif
  call MPI_Finalize(ierr)
end program

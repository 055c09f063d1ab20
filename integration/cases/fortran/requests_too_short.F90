! MPI_Waitall counts more requests than its array has.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! says: past the end of 'requests'
program requests_too_short
  use mpi
  implicit none
  integer, allocatable :: requests(:)
  integer :: ierr

  call MPI_Init(ierr)
#ifdef FIXED
  allocate(requests(4))
#else
  allocate(requests(2))
#endif
  requests = MPI_REQUEST_NULL
  call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE, ierr) ! BUG
  deallocate(requests)
  call MPI_Finalize(ierr)
end program

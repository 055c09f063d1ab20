! A local allocatable of real(8), which the optimiser leaves without a location, is sent as MPI_REAL.
! expect: type-mismatch
! ranks: 2
! modes: asan valgrind run
! flags: -O2
! says: 'levels'
! says run: allocated at optimised_allocatable_as_real.F90:17
! says: use MPI_DOUBLE_PRECISION
program optimised_allocatable_as_real
  use mpi
  implicit none
  real(8), allocatable :: levels(:)
  integer, allocatable :: owners(:)
  integer :: ranks, ierr
  call MPI_Init(ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierr)
  allocate(levels(5 * ranks), owners(4 * ranks))
  levels = 2.5d0; owners = 1
  call MPI_Bcast(owners, size(owners), MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
#ifdef FIXED
  call MPI_Bcast(levels, 5 * ranks, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, ierr)
#else
  call MPI_Bcast(levels, 5 * ranks, MPI_REAL, 0, MPI_COMM_WORLD, ierr) ! BUG
#endif
  deallocate(levels, owners)
  call MPI_Finalize(ierr)
end program

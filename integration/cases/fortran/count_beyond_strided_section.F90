! The count is that of a column, but the mpi_f08 section is a row.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! status: nonzero
program count_beyond_strided_section
  use mpi_f08
  implicit none
  real, allocatable :: field(:, :)
  integer :: ierr

  call MPI_Init(ierr)
  allocate(field(6, 4), source=1.0)
#ifdef FIXED
  call MPI_Bcast(field(2, :), 4, MPI_REAL, 0, MPI_COMM_SELF)
#else
  call MPI_Bcast(field(2, :), 6, MPI_REAL, 0, MPI_COMM_SELF) ! BUG
#endif
  deallocate(field)
  call MPI_Finalize(ierr)
end program

! The count goes beyond a contiguous mpi_f08 section, though not beyond its array.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! says: the section has 6 elements
! mpi: mpich
program count_beyond_section
  use mpi_f08
  implicit none
  real :: field(6, 4)
  integer :: ierr

  call MPI_Init(ierr)
  field = 1
  call MPI_Send(field(1:1, 1), 6, MPI_REAL, MPI_PROC_NULL, 0, MPI_COMM_SELF)
  call MPI_Bcast(field(1, 2), 12, MPI_REAL, 0, MPI_COMM_SELF)
#ifdef FIXED
  call MPI_Bcast(field(:, 2:3), 12, MPI_REAL, 0, MPI_COMM_SELF)
#else
  call MPI_Bcast(field(:, 2), 12, MPI_REAL, 0, MPI_COMM_SELF) ! BUG
#endif
  call MPI_Finalize(ierr)
end program

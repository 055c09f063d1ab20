! A strided row section goes to MPI_Irecv through a compiler temporary that is released when the call returns.
! expect: pending-buffer-freed
! ranks: 2
! modes: asan valgrind run
! says: temporary copy
! says: MPI_Type_vector
program irecv_into_row_section
  use mpi
  implicit none
  double precision, allocatable, asynchronous :: field(:, :), row(:)
  double precision :: edge(40)
  integer :: request, rank, ierr

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  allocate(field(6, 40), row(40))
  field = 0; edge = rank + 1
#ifdef FIXED
  call MPI_Irecv(row, 40, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, request, ierr)
#else
  call MPI_Irecv(field(1, :), 40, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, request, ierr) ! BUG
#endif
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  call MPI_Send(edge, 40, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr) ! BUG
#ifdef FIXED
  field(1, :) = row
#endif
  call MPI_Finalize(ierr)
  if (any(field(1, :) /= 2 - rank)) stop 1
  deallocate(field, row)
end program

! What plugin_host.c loads, as Python loads an extension.
subroutine work() bind(c)
  implicit none
  include 'mpif.h'
  integer :: size, ierr
  call MPI_Init(ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, size, ierr)
  print '(a, i0)', 'ranks: ', size
  call MPI_Finalize(ierr)
end subroutine

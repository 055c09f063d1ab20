! A COMMON block is packed by a compiler flag, but its datatype assumes padding.
! expect: buffer-overflow
! ranks: 1
! modes: asan valgrind run
! flags: -fno-align-commons
program packed_common_block
  implicit none
  include 'mpif.h'
  integer :: steps, block_type
  real(8) :: dt
  common /settings/ steps, dt
  integer :: ierr

  call MPI_Init(ierr)
  steps = 1; dt = 2
#ifdef FIXED
  call MPI_Type_create_struct(2, [1, 8], [integer(MPI_ADDRESS_KIND) :: 0, 4], [MPI_INTEGER, MPI_BYTE], block_type, ierr)
#else
  call MPI_Type_create_struct(2, [1, 1], [integer(MPI_ADDRESS_KIND) :: 0, 8], [MPI_INTEGER, MPI_REAL8], block_type, ierr)
#endif
  call MPI_Type_commit(block_type, ierr)
  call MPI_Bcast(steps, 1, block_type, 0, MPI_COMM_SELF, ierr) ! BUG
  call MPI_Type_free(block_type, ierr)
  call MPI_Finalize(ierr)
end program

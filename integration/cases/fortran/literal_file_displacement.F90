! A plain 0 is passed as the displacement of a file view.
! expect: type-mismatch
! ranks: 1
! modes: asan valgrind run
! says: write 0_MPI_OFFSET_KIND
program literal_file_displacement
  implicit none
  include 'mpif.h'
  integer :: file
  integer :: ierr

  call MPI_Init(ierr)
  call MPI_File_open(MPI_COMM_SELF, 'out, (1)', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, ierr)
#ifdef FIXED
  call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_REAL, MPI_REAL, 'native', MPI_INFO_NULL, ierr)
#else
  call MPI_File_set_view(file, 0, MPI_REAL, MPI_REAL, 'native', MPI_INFO_NULL, ierr) ! BUG
#endif
  call MPI_File_close(file, ierr)
  call MPI_Finalize(ierr)
end program

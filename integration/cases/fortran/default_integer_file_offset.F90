! A file offset is a default integer where MPI reads one of MPI_OFFSET_KIND, so the next variable becomes its upper half.
! expect: type-mismatch
! ranks: 2
! modes: asan valgrind run
! says: 'offset' is integer(4)
! says: integer(MPI_OFFSET_KIND)
program default_integer_file_offset
  implicit none
  include 'mpif.h'
#ifdef FIXED
  integer(MPI_OFFSET_KIND) :: offset
#else
  integer :: offset
#endif
  integer :: records, file, rank, ierr, status(MPI_STATUS_SIZE), written(4), again(4)
  common /layout/ offset, records

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  written = rank + 1; again = 0
  offset = 0; records = 1
  call MPI_File_open(MPI_COMM_SELF, 'restart' // achar(48 + rank), MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
                     MPI_INFO_NULL, file, ierr)
  call MPI_File_write(file, written, 4, MPI_INTEGER, status, ierr)
  call MPI_File_read_at(file, offset, again, 4, MPI_INTEGER, status, ierr) ! BUG
  call MPI_File_close(file, ierr)
  call MPI_Finalize(ierr)
  if (any(again /= written)) stop 1
end program

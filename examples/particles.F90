! Two ranks exchange an array of a packed SEQUENCE type. Build with -fpack-derived.
! The type is 28 bytes long, but MPI rounds the datatype's extent up to 32. -DFIXED mends it.
program particles
  use mpi
  implicit none
  type sample
    sequence
    double precision :: u, v, w
    integer :: n
#ifdef FIXED
    integer :: padding = 0
#endif
  end type
  integer :: rank, ierr

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call exchange()
  call MPI_Finalize(ierr)

contains

  subroutine exchange()
    type(sample), allocatable :: samples(:)
    integer(MPI_ADDRESS_KIND) :: offsets(2) = [0, 24]
    integer :: sample_type, i

    allocate(samples(8))
    samples = [(sample(i, i, i, merge(i, 0, rank == 0)), i = 1, 8)]
    call MPI_Type_create_struct(2, [3, 1], offsets, [MPI_DOUBLE_PRECISION, MPI_INTEGER], &
                                sample_type, ierr)
    call MPI_Type_commit(sample_type, ierr)

    call MPI_Bcast(samples, 8, sample_type, 0, MPI_COMM_WORLD, ierr)
    if (rank == 1) print '(a, 8i3)', 'rank 1 received samples', samples%n
    call MPI_Type_free(sample_type, ierr)
    deallocate(samples)
  end subroutine
end program

! A BIND(C) type has a c_float where its datatype has a double.
! expect: type-mismatch
! ranks: 1
! modes: asan valgrind run
! says: %weight
program bind_c_member_of_other_kind
  use iso_c_binding
  use mpi_f08
  implicit none
  type, bind(c) :: sample
    real(c_double) :: time
    real(c_float) :: weight
  end type
  type(sample) :: samples(3)
  type(MPI_Datatype) :: sample_type
  integer :: ierr

  call MPI_Init(ierr)
  samples = sample(1, 2)
#ifdef FIXED
  call MPI_Type_create_struct(2, [1, 1], [integer(MPI_ADDRESS_KIND) :: 0, 8], [MPI_REAL8, MPI_REAL4], sample_type)
#else
  call MPI_Type_create_struct(2, [1, 1], [integer(MPI_ADDRESS_KIND) :: 0, 8], [MPI_REAL8, MPI_REAL8], sample_type)
#endif
  call MPI_Type_commit(sample_type)
  call MPI_Bcast(samples, 3, sample_type, 0, MPI_COMM_WORLD) ! BUG
  call MPI_Type_free(sample_type)
  call MPI_Finalize(ierr)
end program

! A datatype forgets the padding between an extended type's parent and its own, nested, member.
! expect: extent-mismatch
! ranks: 1
! modes: asan valgrind run
! says: 'mass' is at byte 8
! says: particles(0)
! says: particles_mod::share
module particles_mod
  use mpi_f08
  implicit none
  type :: tagged
    integer :: tag
  end type
  type :: body
    real(8) :: mass
  end type
  type, extends(tagged) :: particle
    type(body) :: core
  end type
contains
  subroutine share(items)
    type(particle) :: items(0:7)
    type(MPI_Datatype) :: item_type
#ifdef FIXED
    call MPI_Type_create_struct(2, [1, 1], [integer(MPI_ADDRESS_KIND) :: 0, 8], [MPI_INTEGER, MPI_REAL8], item_type)
#else
    call MPI_Type_create_struct(2, [1, 1], [integer(MPI_ADDRESS_KIND) :: 0, 4], [MPI_INTEGER, MPI_REAL8], item_type)
#endif
    call MPI_Type_commit(item_type)
    call MPI_Bcast(items, 8, item_type, 0, MPI_COMM_WORLD) ! BUG
    call MPI_Type_free(item_type)
  end subroutine
end module

program nested_extended_type
  use particles_mod
  implicit none
  type(particle) :: particles(0:7)
  integer :: ierr

  call MPI_Init(ierr)
  particles = particle(1, body(2d0))
  call share(particles)
  call MPI_Finalize(ierr)
end program

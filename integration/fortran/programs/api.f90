! The twin of api.c.
program api
  use mpisan
  implicit none
  include 'mpif.h'
  type sample
    real(8) :: time
    integer :: count
  end type
  integer, allocatable :: four(:)
  type(sample) :: one
  integer :: right, short_step, ierr

  call MPI_Init(ierr)
  allocate(four(4), source=0)
  one = sample(1, 2)
  call MPI_Type_create_struct(2, [1, 1], [0_MPI_ADDRESS_KIND, 8_MPI_ADDRESS_KIND], [MPI_REAL8, MPI_INTEGER], right, ierr)
  call MPI_Type_create_resized(right, 0_MPI_ADDRESS_KIND, 12_MPI_ADDRESS_KIND, short_step, ierr)

  call mpisan_check_send(four, 4, MPI_INTEGER)
  call mpisan_assert_type(one, right)
  call mpisan_print_datatype(right)
  print '(a, i0, a, i0)', 'active ', merge(1, 0, mpisan_is_active()), ', correct ', mpisan_errors()
  call mpisan_pause()
  call mpisan_pause()
  call mpisan_resume()
  call mpisan_check_send(four, 5, MPI_INTEGER)
  call mpisan_resume()
  print '(a, i0)', 'paused ', mpisan_errors()
  call mpisan_check_send(four, 5, MPI_INTEGER)
  call mpisan_check_receive(four, 6, MPI_INTEGER)
  print '(a, i0)', 'buffers ', mpisan_errors()
  call mpisan_assert_type(one, short_step)
  print '(a, i0, a, i0)', 'types ', mpisan_errors(), ', warnings ', mpisan_warnings()

  call MPI_Type_free(short_step, ierr)
  call MPI_Type_free(right, ierr)
  deallocate(four)
  call MPI_Finalize(ierr)
end program

! The same calls from Fortran and from C, and a reduction callback, on one rank.
!
! Prints "name<TAB>nanoseconds" of processor time for each call, the best of several batches.
program languages
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  interface
    subroutine broadcast_in_c(values, repeats) bind(c)
      import
      real(c_double) :: values(*)
      integer(c_int), value :: repeats
    end subroutine
    subroutine exchange_in_c(values, inbox, repeats) bind(c)
      import
      real(c_double) :: values(*), inbox(*)
      integer(c_int), value :: repeats
    end subroutine
  end interface
  character(len=*), parameter :: names(*) = [character(len=24) :: 'bcast_c', 'bcast_fortran', &
    'exchange_c', 'exchange_fortran', 'reduce_builtin', 'reduce_callback', 'reduce_builtin_32k', &
    'reduce_callback_32k']
  real(8), allocatable :: values(:), inbox(:)
  real(8) :: best(size(names)), start, finish
  integer :: op, work, batch, repeats, ierr
  external add

  call MPI_Init(ierr)
  allocate(values(4096), inbox(4096), source=0d0)
  call MPI_Op_create(add, .true., op, ierr)
  best = huge(best)
  do batch = 1, 15
    do work = 1, size(names)
      repeats = merge(1000, 20000, work > 6)
      call cpu_time(start)
      call perform(work)
      call cpu_time(finish)
      best(work) = min(best(work), (finish - start) * 1d9 / repeats)
    end do
  end do
  print '(2a, f0.1)', (trim(names(work)), achar(9), best(work), work = 1, size(names))
  call MPI_Op_free(op, ierr)
  call MPI_Finalize(ierr)

contains

  subroutine perform(work)
    integer, intent(in) :: work
    integer :: repeat, requests(2)
    if (work == 1) call broadcast_in_c(values, repeats)
    if (work == 3) call exchange_in_c(values, inbox, repeats)
    if (work == 1 .or. work == 3) return
    do repeat = 1, repeats
      if (work == 2) then
        call MPI_Bcast(values, 4, MPI_REAL8, 0, MPI_COMM_SELF, ierr)
      else if (work == 4) then
        call MPI_Irecv(inbox, 4, MPI_REAL8, 0, 0, MPI_COMM_SELF, requests(1), ierr)
        call MPI_Isend(values, 4, MPI_REAL8, 0, 0, MPI_COMM_SELF, requests(2), ierr)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
      else
        call MPI_Reduce_local(values, inbox, merge(4096, 4, work > 6), MPI_REAL8, &
                              merge(op, MPI_SUM, mod(work, 2) == 0), ierr)
      end if
    end do
  end subroutine
end program

subroutine add(from, into, length, datatype)
  implicit none
  integer :: length, datatype
  real(8) :: from(length), into(length)
  into = from + into
end subroutine

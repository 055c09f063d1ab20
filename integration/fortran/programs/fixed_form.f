C     Fixed form, in capitals. The argument chooses a mistake.
      PROGRAM LEGACY
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      EXTERNAL ADD
      DOUBLE PRECISION, ALLOCATABLE :: CELLS(:)
      DOUBLE PRECISION TOTAL(6)
      INTEGER N, OP, IERR
      CHARACTER*16 WHICH

      CALL GET_COMMAND_ARGUMENT(1, WHICH)
      CALL MPI_INIT(IERR)
      ALLOCATE(CELLS(6))
      CELLS = 1.5D0
      TOTAL = 0
      N = 6
      IF (WHICH .EQ. 'overrun') N = 7
      CALL MPI_BCAST(CELLS, N, MPI_DOUBLE_PRECISION, 0,
C     A comment, and a letter as the continuation mark.
     A               MPI_COMM_WORLD,
     B               IERR)
      IF (WHICH .EQ. 'ierror') THEN
        CALL FORGET
      END IF
      IF (WHICH .EQ. 'callback') THEN
        CALL MPI_OP_CREATE(ADD, .TRUE., OP, IERR)
        CALL MPI_REDUCE_LOCAL(CELLS, TOTAL, 6, MPI_DOUBLE_PRECISION,
     &                        OP, IERR)
      END IF
      DEALLOCATE(CELLS)
      CALL MPI_FINALIZE(IERR)
      END

      SUBROUTINE FORGET
      INCLUDE 'mpif.h'
      INTEGER RANK
      CALL MPI_COMM_RANK(MPI_COMM_WORLD,
     &                   RANK)
      END

      SUBROUTINE ADD(FROM, INTO, N, TYPE)
      USE ISO_C_BINDING
      TYPE(C_PTR) FROM, INTO
      INTEGER N, TYPE
      DOUBLE PRECISION, POINTER :: A(:), B(:)
      CALL C_F_POINTER(FROM, A, [N])
      CALL C_F_POINTER(INTO, B, [N])
      B(1) = A(1) + B(1)
      END

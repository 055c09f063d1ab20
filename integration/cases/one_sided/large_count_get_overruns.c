// Each large-count form in turn. The last one's count is beyond 2^32, and would fit the window if cut to 32 bits.
// expect: window-overflow
// ranks: 1
// modes: asan valgrind run
// mpi: mpich
// says: MPI_Rget_c reaches 17179869184 bytes past the end
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Win win;
  int cells[4] = {0}, one = 1, got[4];
  MPI_Request requests[3];
  MPI_Win_create_c(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);
  MPI_Put_c(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Rput_c(&one, 1, MPI_INT, 0, 1, 1, MPI_INT, win, &requests[0]);
  MPI_Accumulate_c(&one, 1, MPI_INT, 0, 2, 1, MPI_INT, MPI_SUM, win);
  MPI_Raccumulate_c(&one, 1, MPI_INT, 0, 2, 1, MPI_INT, MPI_SUM, win, &requests[1]);
  MPI_Get_accumulate_c(&one, 1, MPI_INT, &got[0], 1, MPI_INT, 0, 3, 1, MPI_INT, MPI_SUM, win);
  MPI_Rget_accumulate_c(&one, 1, MPI_INT, &got[1], 1, MPI_INT, 0, 3, 1, MPI_INT, MPI_SUM, win, &requests[2]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Win_flush(0, win);
  MPI_Get_c(got, 2, MPI_INT, 0, 0, 2, MPI_INT, win);
#ifdef FIXED
  const MPI_Count count = 2;
#else
  const MPI_Count count = 2 + ((MPI_Count)1 << 32);
#endif
  MPI_Rget_c(got + 2, 2, MPI_INT, 0, 2, count, MPI_INT, win, &requests[0]);  // BUG
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  MPI_Finalize();
  return got[0] + got[1] + got[2] + got[3] != 6;
}

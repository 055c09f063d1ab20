// Uses all of mpisan.h, and prints the count of errors after each step.
#include <mpisan.h>
#include <stdio.h>
#include <stdlib.h>

struct sample {
  double time;
  int count;
};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int* four = calloc(4, sizeof *four);
  struct sample one = {1, 2};
  MPI_Datatype right, short_step;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8},
                         (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &right);
  MPI_Type_create_resized(right, 0, 12, &short_step);

  mpisan_check_send(four, 4, MPI_INT);
  mpisan_assert_type(&one, right);
  mpisan_print_datatype(right);
  printf("active %d, correct %ld\n", mpisan_is_active(), mpisan_errors());
  mpisan_pause();
  mpisan_pause();
  mpisan_resume();
  mpisan_check_send(four, 5, MPI_INT);
  mpisan_resume();
  printf("paused %ld\n", mpisan_errors());
  mpisan_check_send(four, 5, MPI_INT);
  mpisan_check_receive(four, 6, MPI_INT);
  printf("buffers %ld\n", mpisan_errors());
  mpisan_assert_type(&one, short_step);
  printf("types %ld, warnings %ld\n", mpisan_errors(), mpisan_warnings());

  MPI_Type_free(&short_step);
  MPI_Type_free(&right);
  free(four);
  return MPI_Finalize();
}

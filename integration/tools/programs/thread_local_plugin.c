// With -DPLUGIN, a plug-in whose thread-local holds the only pointer to a block. Without, a program
// that makes that thread-local land 16 bytes into a page, where ASan takes it to have a header.
#include <stdint.h>
#include <stdlib.h>

#ifdef PLUGIN
static __thread void* kept;
void keep(void* block) { kept = block; }
#else
#include <dlfcn.h>
#include <mpi.h>

int main(int argc, char** argv) {
  static char* fillers[1000];
  MPI_Init(&argc, &argv);
  int keyval;  // Never freed, which is legal.
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
  void (*keep)(void*) = (void (*)(void*))dlsym(dlopen("./plugin.so", RTLD_NOW), "keep");
  void* block = malloc(100);
  fillers[0] = malloc(sizeof(void*));
  for (int i = 1; i < 1000; i++) {
    fillers[i] = malloc(sizeof(void*));
    const uintptr_t next = 2 * (uintptr_t)fillers[i] - (uintptr_t)fillers[i - 1];
    if (next % 4096 == 16) break;
  }
  keep(block);
  return MPI_Finalize();
}
#endif

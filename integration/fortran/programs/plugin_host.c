// Loads MPI's Fortran binding and libgfortran late, and for one library's use only.
#include <dlfcn.h>

int main(void) {
  void (*work)(void) = dlsym(dlopen("./plugin.so", RTLD_NOW | RTLD_LOCAL), "work");
  work();
}

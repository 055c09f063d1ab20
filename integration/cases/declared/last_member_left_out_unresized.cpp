// A datatype leaves out the last of four doubles and is not resized, so every element is aligned and of the right type.
// expect: extent-mismatch
// ranks: 2
// modes: asan valgrind run
// flags: -O2
// says: Body is 32 bytes long, but the datatype steps by 24
// says: element 2 is looked for 8 bytes early
#include <mpi.h>
#include <vector>
struct Body { double x, y, z, mass; };
class System {
 public:
  __attribute__((noinline)) int share(MPI_Datatype type) {
    MPI_Bcast(bodies_.data(), bodies_.size(), type, 0, MPI_COMM_WORLD);  // BUG
    return bodies_.size();
  }
 private:
  std::vector<Body> bodies_ = std::vector<Body>(6);
};
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int length = 3;
  MPI_Aint offset = 0;
  MPI_Datatype member = MPI_DOUBLE, position;
  MPI_Type_create_struct(1, &length, &offset, &member, &position);
#ifdef FIXED
  MPI_Datatype unsized = position;
  MPI_Type_create_resized(unsized, 0, sizeof(Body), &position);
  MPI_Type_free(&unsized);
#endif
  MPI_Type_commit(&position);
  const int shared = System().share(position);
  MPI_Type_free(&position);
  MPI_Finalize();
  return shared != 6;
}

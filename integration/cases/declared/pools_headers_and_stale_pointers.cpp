// Memory that some declaration in sight would have be of another type than it is.
// expect: clean
// ranks: 2
// modes: asan valgrind run
#include <mpi.h>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

struct Header { int length, tag; };
struct Atom { double x; int id, kind; };
struct Ion : Atom { double charge; };
enum class Phase : unsigned { solid, liquid };

static void share(void* data, int count, MPI_Datatype type) { MPI_Bcast(data, count, type, 0, MPI_COMM_WORLD); }

static MPI_Datatype pair_of(int first_count, MPI_Datatype first, MPI_Aint offset, int count, MPI_Datatype second) {
  int lengths[] = {first_count, count};
  MPI_Aint offsets[] = {0, offset};
  MPI_Datatype members[] = {first, second}, type;
  MPI_Type_create_struct(2, lengths, offsets, members, &type);
  MPI_Type_commit(&type);
  return type;
}

static void reused_block() {
  std::map<int, std::vector<int>> lists{{1, {}}};
  double* freed = static_cast<double*>(std::malloc(4000));
  std::free(freed);
  lists[1].resize(1000);
  MPI_Bcast(lists[1].data(), 1000, MPI_INT, 0, MPI_COMM_WORLD);
}

static void header_and_payload() {
  Header* message = static_cast<Header*>(std::calloc(1, sizeof(Header) + 4 * sizeof(double)));
  MPI_Datatype whole = pair_of(2, MPI_INT, sizeof(Header), 4, MPI_DOUBLE);
  share(message, 1, whole);
  share(message + 1, 4, MPI_DOUBLE);
  MPI_Type_free(&whole);
  std::free(message);
}

static void members_and_bases() {
  MPI_Datatype atom = pair_of(1, MPI_DOUBLE, offsetof(Atom, id), 2, MPI_INT);
  double* first_x = &(new Atom[3]())->x;
  share(first_x, 3, atom);
  Atom* base = new Ion();
  share(&static_cast<Ion*>(base)->charge, 1, MPI_DOUBLE);
  delete static_cast<Ion*>(base);
  delete[] reinterpret_cast<Atom*>(first_x);
  MPI_Type_free(&atom);
}

static void neighbours_on_the_stack() {
  int steps = 0;
  double time = 0;
  MPI_Aint from, to;
  MPI_Get_address(&steps, &from);
  MPI_Get_address(&time, &to);
  MPI_Datatype both = pair_of(1, MPI_INT, to - from, 1, MPI_DOUBLE);
  for (int round = 0; round < 3; round++) share(&steps, 1, both);
  MPI_Type_free(&both);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  reused_block();
  header_and_payload();
  members_and_bases();
  neighbours_on_the_stack();
  std::vector<char> arena(64);
  share(arena.data() + 8, 4, MPI_DOUBLE);
  std::string name = "short";
  share(name.data(), 5, MPI_CHAR);
  Phase phase = Phase::solid;
  share(&phase, 1, MPI_INT);
  double* address = nullptr;
  share(&address, 1, MPI_AINT);
  for (int kind = 0; kind < 2; kind++) {
    if (kind == 0) { float reals[20] = {}; share(reals, 20, MPI_FLOAT); }
    else { long wholes[16] = {}; share(wholes, 16, MPI_LONG_LONG); }
  }
  return MPI_Finalize();
}

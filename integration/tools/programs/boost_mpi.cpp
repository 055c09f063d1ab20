// Two different lines misuse one instance of a Boost.MPI template.
#include <boost/mpi.hpp>

int main(int argc, char** argv) {
  const boost::mpi::environment environment(argc, argv);
  const boost::mpi::communicator world;
  char* packet = new char[64]();
  auto* values = reinterpret_cast<double*>(packet + 4);
  boost::mpi::broadcast(world, values, 4, 0);
  boost::mpi::broadcast(world, values, 2, 0);
  delete[] packet;
}

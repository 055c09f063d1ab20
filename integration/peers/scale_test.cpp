// The long tests of the checks across ranks: `make test-scale`.

#include "integration/peers/programs.h"

namespace mpisan::testing {
namespace {

constexpr int programs = 1000;

// MPICH spins while it waits, which is slow with more ranks than cores.
int most_ranks_for(const std::string& mpi) { return mpi == "openmpi" ? 8 : 3; }

}  // namespace

BOOST_AUTO_TEST_CASE(random_correct_programs_are_silent) {
  constexpr int batch = 50;
  for (const std::string& mpi : mpi_libraries()) {
    for (int first = 0; first < programs; first += batch)
      run_correct_programs(mpi, most_ranks_for(mpi), first, batch);
    run_correct_programs(mpi, most_ranks_for(mpi), 0, batch, "threads");
  }
}

BOOST_AUTO_TEST_CASE(the_fault_of_each_twin_is_found) {
  const std::string& mpi = mpi_libraries().front();
  run_twins(mpi, most_ranks_for(mpi), programs);
}

BOOST_AUTO_TEST_CASE(memory_stays_flat) {
  check_flat_memory("tags", 10'000'000);
  check_flat_memory("communicators", 100'000);
}

BOOST_AUTO_TEST_CASE(sixty_four_ranks) {
  run_correct_programs(mpi_libraries().front(), 64, 0, 3);
  check_reports(built("scenarios.c").launch(64, {"./app", "mismatch"}), "signature-mismatch");
  const Outcome ring = built("scenarios.c").launch(64, {"./app", "ring"});
  check_reports(ring, "deadlock");
  BOOST_TEST(ring.says("more ranks wait"), ring.output);
}

// It needs Open MPI, and the right to make network namespaces.
BOOST_AUTO_TEST_CASE(two_network_namespaces) {
  const auto launch = [](const std::string& name, const Arguments& arguments) {
    return built(name, "openmpi")
        .run(Arguments{source_of("in_two_namespaces"), mpi_tool("mpirun", "openmpi"),
                       mpisan_command(), "run", "./app"} +
             arguments);
  };
  check_silent(launch("random_programs.cpp", {"0", "50"}));
  for (const Fault& fault : faults) {
    check_reports(launch("random_programs.cpp", {"3", "1", fault.name}), fault.kind,
                  std::string_view(fault.name) == "buffering" ? 0 : error_status);
  }
}

}  // namespace mpisan::testing

// Fortran programs that need more than a labelled case: two runs to compare, or several files.

#include <boost/test/unit_test.hpp>

#include "integration/tools/expect.h"
#include "sanitizer/base/files.h"

namespace mpisan::testing {
namespace {

constexpr std::array all_modes{Mode::asan, Mode::run, Mode::valgrind};

std::string source(const std::string& name) {
  return data_file("integration/fortran/programs/" + name);
}

// All that both ranks write, and anything that the job prints.
std::string transcript(const Job& job, const Outcome& outcome) {
  expect(outcome, 0);
  const std::string prefix = job.folder.path() + "/output";
  return read_file(prefix + "0", 1 << 20) + read_file(prefix + "1", 1 << 20) + outcome.output;
}

void build_transparency(const Job& job, const std::string& mpi, const std::string& binding) {
  expect(job.run({mpi_tool("mpicc", mpi), "-g", "-c", source("handles.c")}), 0);
  job.build(source("transparency.F90"),
            {"-D" + binding, "handles.o", "-fallow-argument-mismatch", "-w"});
}

// Each binding takes one library and one mode, or all of them under `make test-full`.
void check_transparency(const std::string& binding, std::size_t turn) {
  const bool is_full = environment_variable("CASE_MODES") == "all";
  for (const std::string& mpi : mpi_libraries()) {
    if (!is_full && mpi != mpi_libraries()[turn % mpi_libraries().size()]) continue;
    const Job plain(mpi);
    build_transparency(plain, mpi, binding);
    const std::string expected = transcript(plain, plain.run(plain.mpirun(2) + Arguments{"./app"}));
    BOOST_TEST(expected.find("finalized") != std::string::npos, expected);
    for (const Mode mode : all_modes) {
      if (!is_full && mode != all_modes.at(turn)) continue;
      BOOST_TEST_CONTEXT(mpi << ", " << name_of(mode)) {
        const Job job(mpi, mode);
        build_transparency(job, mpi, binding);
        BOOST_TEST(transcript(job, job.launch(2)) == expected);
      }
    }
  }
}

void check_api(const Job& job, const std::string& integer) {
  const Outcome outcome = job.launch(1);
  expect(outcome, 66,
         {"active 1, correct 0\n", "paused 0\n", "buffers 2\n", "types 3, warnings 0",
          "size 12, lower bound 0, extent 16", "8  1 x " + integer,
          "mpisan_check_send reads 4 bytes past the end of 'four'",
          "mpisan_check_receive may write 8 bytes past the end of 'four'",
          "SUMMARY: MPISanitizer: extent-mismatch api."});
}

void check_api_without_mpisan(const Job& job) {
  const Outcome outcome = job.run(job.mpirun(1) + Arguments{"./app"});
  expect(outcome, 0);
  BOOST_TEST(outcome.output == "active 0, correct 0\npaused 0\nbuffers 0\ntypes 0, warnings 0\n");
}

BOOST_AUTO_TEST_CASE(mpif_h_is_transparent) { check_transparency("MPIF_H", 2); }
BOOST_AUTO_TEST_CASE(use_mpi_is_transparent) { check_transparency("USE_MPI", 0); }
BOOST_AUTO_TEST_CASE(use_mpi_f08_is_transparent) { check_transparency("USE_F08", 1); }

BOOST_AUTO_TEST_CASE(fixed_form_source_is_read) {
  const Job job;
  job.build(source("fixed_form.f"));
  const Outcome correct = job.launch(1);
  expect(correct, 0);
  BOOST_TEST(correct.output.empty(), correct.output);
  expect(job.launch(1, {"./app", "overrun"}), 66, {"past the end of 'cells'", "in legacy"});
  expect(job.launch(1, {"./app", "ierror"}), 66,
         {"without its ierror", "fixed_form.f:38 in forget"});
}

BOOST_AUTO_TEST_CASE(a_callback_is_explained_without_debug_information) {
  const Job job;
  job.build(source("fixed_form.f"), {"-g0", "-O2"});
  expect(job.launch(1, {"./app", "callback"}), 66,
         {"user-op-misuse: reduction callback 'add_'", "c_ptr by reference", "BIND(C)"});
}

BOOST_AUTO_TEST_CASE(privately_loaded_libraries_are_found) {
  const std::string mpi = mpi_libraries().back();
  const Job job(mpi);
  expect(job.run({mpi_tool("mpif90", mpi), "-O2", "-shared", "-fPIC", source("plugin.f90"), "-o",
                  "plugin.so"}),
         0);
  job.build(source("plugin_host.c"), {"-ldl"});
  const Outcome outcome = job.launch(1);
  expect(outcome, 0);
  BOOST_TEST(outcome.output == "ranks: 1\n");
}

BOOST_AUTO_TEST_CASE(a_binding_that_the_linker_drops_is_loaded) {
  const Job job(mpi_libraries().front(), Mode::asan);
  job.build(source("fixed_form.f"), {"-Wl,--as-needed"});
  expect(job.launch(1), 0);
}

BOOST_AUTO_TEST_CASE(the_c_api_works_with_and_without_mpisan) {
  const Job job(mpi_libraries().back());
  job.build(source("api.c"), {"-I" + installed_tree() + "/include", "-Wall", "-Wextra", "-Werror"});
  check_api(job, "MPI_INT");
  check_api_without_mpisan(job);
}

BOOST_AUTO_TEST_CASE(the_cxx_api_pauses_for_a_scope) {
  const Job job(mpi_libraries().front(), Mode::asan);
  job.build(job.folder.write("scope.cpp", R"(#include <mpisan.h>
    int main() {
      int one = 1;
      MPI_Init(nullptr, nullptr);
      { mpisan_scoped_pause pause; mpisan_check_send(&one, 2, MPI_INT); }
      mpisan_check_send(&one, 3, MPI_INT);
      return MPI_Finalize();
    })"),
            {"-I" + installed_tree() + "/include", "-O2"});
  const Outcome outcome = job.launch(1);
  expect(outcome, 66, {"buffer-overflow scope.cpp:6 in main"});
  BOOST_TEST(!outcome.says("scope.cpp:5"), outcome.output);
}

BOOST_AUTO_TEST_CASE(the_fortran_api_works_with_and_without_mpisan) {
  const Job job;
  job.build(installed_tree() + "/include/mpisan.f90", {source("api.f90")});
  check_api(job, "MPI_INTEGER");
  check_api_without_mpisan(job);
}

}  // namespace
}  // namespace mpisan::testing

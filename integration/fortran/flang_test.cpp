// Programs built by another compiler than gfortran.

#include <boost/test/unit_test.hpp>

#include "integration/harness/job.h"

namespace mpisan::testing {
namespace {

// flang cannot read gfortran's modules, but mpif.h and the library behind it suit both.
void build_with_flang(Job& job, const Arguments& sources) {
  job.settings.environment["OMPI_FC"] = require_program("flang-new-19");
  const Outcome outcome =
      job.run(Arguments{mpi_tool("mpif90", "openmpi"), "-g", "-o", "app"} + sources);
  BOOST_TEST_REQUIRE(outcome.succeeded(), outcome.output);
}

BOOST_AUTO_TEST_CASE(flang_programs_are_checked) {
  for (const Mode mode : {Mode::run, Mode::valgrind}) {
    Job job("openmpi", mode);
    build_with_flang(job, {data_file("integration/fortran/programs/fixed_form.f")});
    const Outcome correct = job.launch(1);
    BOOST_TEST((correct.succeeded() && correct.output.empty()), correct.output);
    for (const auto& [mistake, summary] :
         {std::pair{"overrun", "buffer-overflow fixed_form.f:18 in MAIN"},
          std::pair{"ierror", "invalid-argument fixed_form.f:37 in forget"},
          std::pair{"callback", "user-op-misuse fixed_form.f:48 in add"}}) {
      const Outcome outcome = job.launch(1, {"./app", mistake});
      BOOST_TEST(outcome.says(summary), outcome.output);
    }
  }
}

BOOST_AUTO_TEST_CASE(flang_builds_the_module) {
  Job job("openmpi");
  build_with_flang(job, {installed_tree() + "/include/mpisan.f90",
                         data_file("integration/fortran/programs/api.f90")});
  const Outcome outcome = job.launch(1);
  BOOST_TEST((outcome.says("active 1, correct 0") && outcome.says("buffers 2") &&
              outcome.says("buffer-overflow api.f90:30")),
             outcome.output);
}

}  // namespace
}  // namespace mpisan::testing

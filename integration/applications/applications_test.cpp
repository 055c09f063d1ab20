// Other people's programs, as Debian packages them: the same results under mpisan, and no alarm.

#include <boost/test/unit_test.hpp>

#include "integration/harness/job.h"
#include "sanitizer/base/text.h"

namespace mpisan::testing {
namespace {

// Picks the lines that hold results rather than timings.
using IsResult = bool (*)(std::string_view line);

struct Application {
  int ranks;
  Arguments command;
  IsResult is_result;
  std::string results_file{};  // If they are not in its output.
};

bool has(std::string_view line, std::string_view part) { return line.find(part) != line.npos; }

std::string results_of(const Job& job, const Application& application, const Outcome& outcome) {
  BOOST_TEST(outcome.succeeded(), outcome.output);
  BOOST_TEST(!outcome.says("MPISanitizer"), outcome.output);
  std::string text = outcome.output;
  if (!application.results_file.empty()) {
    text = job.run({"cat", application.results_file}).output;
    job.run({"rm", application.results_file});
  }
  std::string results;
  for (const std::string_view line : split(text, '\n')) {
    if (application.is_result(line)) results.append(line) += '\n';
  }
  BOOST_TEST(!results.empty(), text);
  return results;
}

void expect_usual_results(const Job& job, const Application& application) {
  const std::string native =
      results_of(job, application, job.run(job.mpirun(application.ranks) + application.command));
  BOOST_TEST(results_of(job, application, job.launch(application.ranks, application.command)) ==
             native);
}

BOOST_AUTO_TEST_CASE(lammps_prints_its_usual_thermodynamics) {
  const IsResult is_step = [](std::string_view line) {
    return line.starts_with("  ") && line.find_first_not_of(" 0123456789.e+-") == line.npos;
  };
  for (const std::string input : {"melt/in.melt", "min/in.min", "indent/in.indent.min"}) {
    expect_usual_results(
        Job("openmpi"),
        {2, {"lmp", "-log", "none", "-in", "/usr/share/lammps/examples/" + input}, is_step});
  }
}

BOOST_AUTO_TEST_CASE(hpcc_passes_its_own_checks) {
  const Job job("openmpi");
  const std::string example = "/usr/share/doc/hpcc/examples/_hpccinf.txt";
  job.folder.write("hpccinf.txt",
                   job.run({"sed", "s/^2 *Ps/1 Ps/; s/^1000 *Ns/400 Ns/", example}).output);
  const IsResult is_verdict = [](std::string_view line) {
    return line.starts_with("Success=") || line.starts_with("PTRANS_residual=") ||
           has(line, "_maxErr=");
  };
  expect_usual_results(job, {2, {"hpcc"}, is_verdict, "hpccoutf.txt"});
}

BOOST_AUTO_TEST_CASE(scalapack_lu_passes_its_tests) {
  Job job("openmpi");
  const std::string folder =
      job.run({"sh", "-c", "printf %s /usr/lib/*/scalapack/openmpi-tests/"}).output;
  // The BLACS post the receive for a tree's answer, then send their share from the same bytes.
  // That works, since the answer depends on the share, but the standard forbids it.
  job.settings.environment["MPISAN_OPTIONS"] =
      "suppressions=" + job.folder.write("blacs.supp", "buffer-overlap:BI_TreeComb\n");
  BOOST_TEST_REQUIRE(job.run({"cp", folder + "LU.dat", "."}).succeeded());
  expect_usual_results(
      job, {4, {folder + "xdlu"}, [](std::string_view line) { return has(line, " tests "); }});
}

BOOST_AUTO_TEST_CASE(mumps_finds_its_usual_solution) {
  const IsResult is_solution = [](std::string_view line) { return has(line, "Solution is"); };
  for (const Mode mode : {Mode::run, Mode::valgrind}) {
    Job job("openmpi", mode);
    job.settings.input = job.run({"cat", "/usr/lib/mumps/input_simpletest_real"}).output;
    expect_usual_results(job, {2, {"/usr/lib/mumps/dsimpletest"}, is_solution});
  }
}

BOOST_AUTO_TEST_CASE(elk_converges_through_its_usual_energies) {
  Job job("openmpi");
  job.settings.environment["OMP_NUM_THREADS"] = "1";
  const std::string example = "/usr/share/doc/elk-lapw/examples/basic/Al/elk.in";
  job.folder.write(
      "elk.in", job.run({"sed", "s,[./]*/species/,/usr/share/elk-lapw/species/,", example}).output);
  const IsResult is_energy = [](std::string_view line) { return !line.empty(); };
  expect_usual_results(job, {2, {"elk-lapw"}, is_energy, "TOTENERGY.OUT"});
}

BOOST_AUTO_TEST_CASE(parallel_hdf5_reads_back_what_it_wrote) {
  const IsResult is_sum = [](std::string_view line) { return line.starts_with("sums "); };
  for (const Mode mode : {Mode::run, Mode::valgrind}) {
    const Job job("openmpi", mode);
    job.build(data_file("integration/applications/programs/hyperslabs.c"),
              {"-I/usr/include/hdf5/openmpi", "-lhdf5_openmpi"});
    expect_usual_results(job, {2, {"./app"}, is_sum});
  }
}

}  // namespace
}  // namespace mpisan::testing

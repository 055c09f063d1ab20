// Holds rma-race against a brute-force model, on seeded programs that one job runs in turn.
// RMA_PROGRAMS, RMA_FIRST_SEED, RMA_MPI and RMA_VALGRIND widen the sample.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <map>

#include "integration/harness/job.h"
#include "integration/one_sided/program.h"
#include "sanitizer/base/text.h"

namespace mpisan::testing {
namespace {

unsigned setting(const char* name, unsigned otherwise) {
  const std::string value = environment_variable(name);
  return value.empty() ? otherwise : std::stoul(value);
}

// The steps that reports point at, for each program.
std::map<int, std::set<int>> reported_steps(const std::string& output) {
  constexpr std::string_view lead = "SUMMARY: MPISanitizer: rma-race steps.c:";
  std::map<int, std::set<int>> steps;
  for (const std::string_view line : split(output, '\n')) {
    if (line.find("SUMMARY:") == std::string_view::npos &&
        line.find("== Invalid") == std::string_view::npos)
      continue;
    BOOST_TEST_REQUIRE(line.starts_with(lead), "another finding: " << line << '\n' << output);
    const int number = std::stoi(std::string(line.substr(lead.size()))) - 1;
    steps[number / lines_each].insert(number % lines_each);
  }
  return steps;
}

// memcheck shows only some of the loads and stores.
bool must_be_found(const Program& program, Mode mode) {
  return program.style == Style::fence && !racing_steps(program, mode == Mode::asan).empty();
}

void check_sample(Mode mode) {
  const unsigned first_seed = setting("RMA_FIRST_SEED", 0);
  std::vector<Program> programs(setting("RMA_PROGRAMS", 80));
  std::generate(programs.begin(), programs.end(),
                [seed = first_seed]() mutable { return generate(seed++); });
  const std::string mpi = environment_variable("RMA_MPI");
  Job job(mpi.empty() ? mpi_libraries().front() : mpi, mode);
  job.build(job.folder.write("generated.c", to_c(programs)));
  // The launcher would cut long output into pieces, and interleave them in mid-line.
  job.settings.environment["MPISAN_OPTIONS"] = "log_path=reports";
  std::string output = job.launch(ranks).output;
  output += job.run({"sh", "-c", "cat reports.*"}).output;
  BOOST_TEST_REQUIRE(output.find("all have run") != std::string::npos, output);

  std::map<int, std::set<int>> reported = reported_steps(output);
  struct Tally {
    int clean = 0;
    int racy = 0;
    int found = 0;
  };
  std::array<Tally, 4> tallies;
  for (int number = 0; number < std::ssize(programs); ++number) {
    const Program& program = programs[number];
    const std::set<int> racing = racing_steps(program, mode != Mode::run);
    const std::set<int>& found = reported[number];
    BOOST_TEST_CONTEXT("seed " << first_seed + number) {
      BOOST_TEST(std::includes(racing.begin(), racing.end(), found.begin(), found.end()),
                 "a false race");
      BOOST_TEST((!found.empty() || !must_be_found(program, mode)),
                 "a race under fences was missed");
    }
    Tally& tally = tallies.at(static_cast<int>(program.style));
    ++(racing.empty() ? tally.clean : tally.racy);
    tally.found += found.empty() ? 0 : 1;
  }
  constexpr std::array styles{"fence", "lock", "lock-all", "post-start"};
  for (std::size_t style = 0; style < styles.size(); ++style) {
    const auto [clean, racy, found] = tallies.at(style);
    fmt::print("{}, {}: {} clean, {} racy, {} found\n", name_of(mode), styles.at(style), clean,
               racy, found);
    BOOST_TEST((clean > 0 && found > 0), "the sample says little about " << styles.at(style));
  }
}

BOOST_AUTO_TEST_CASE(races_between_operations_agree_with_the_model) {
  check_sample(setting("RMA_VALGRIND", 0) != 0 ? Mode::valgrind : Mode::run);
}

BOOST_AUTO_TEST_CASE(races_with_loads_and_stores_agree_with_the_model) { check_sample(Mode::asan); }

}  // namespace
}  // namespace mpisan::testing

#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/test/unit_test.hpp>
#include <map>
#include <thread>

#include "integration/harness/job.h"
#include "sanitizer/base/files.h"

// The two programs of this folder, each built once for each library.
namespace mpisan::testing {

constexpr int error_status = 66;

inline std::string source_of(const std::string& name) {
  return data_file("integration/peers/programs/" + name);
}

inline const Job& built(const std::string& name, const std::string& mpi = mpi_libraries().front()) {
  static std::map<std::string, Job> jobs;
  const auto [job, is_new] = jobs.try_emplace(name + mpi, mpi);
  if (is_new) job->second.build(source_of(name), {"-pthread", "-DOMPI_SKIP_MPICXX"});
  job->second.settings.seconds = 1200;
  return job->second;
}

// "scenarios.c:12", for the line that has this text.
inline std::string line_with(std::string_view text) {
  const std::string source = read_file(source_of("scenarios.c"), 1 << 20);
  const std::string_view before = std::string_view(source).substr(0, source.find(text));
  return fmt::format("scenarios.c:{}", 1 + std::count(before.begin(), before.end(), '\n'));
}

inline void check_silent(const Outcome& outcome) {
  BOOST_TEST((outcome.succeeded() && !outcome.says("MPISanitizer")), outcome.output);
}

inline void check_reports(const Outcome& outcome, const std::string& kind,
                          int status = error_status) {
  BOOST_TEST((outcome.says("SUMMARY: MPISanitizer: " + kind) && !outcome.timed_out &&
              outcome.status == status),
             kind << ", status " << outcome.status << ": " << outcome.output);
}

inline void run_correct_programs(const std::string& mpi, int ranks, int first, int count,
                                 const std::string& variant = "none") {
  const Outcome outcome =
      built("random_programs.cpp", mpi)
          .launch(ranks, {"./app", std::to_string(first), std::to_string(count), variant});
  check_silent(outcome);
  BOOST_TEST(outcome.says(fmt::format("ran {} programs", count)));
}

struct Fault {
  const char* name;
  const char* kind;
};
constexpr std::array<Fault, 9> faults{{{"signature", "signature-mismatch"},
                                       {"truncation", "message-truncated"},
                                       {"unreceived", "request-leak"},
                                       {"root", "collective-mismatch"},
                                       {"operation", "collective-mismatch"},
                                       {"amount", "collective-mismatch"},
                                       {"call", "collective-mismatch"},
                                       {"deadlock", "deadlock"},
                                       {"buffering", "potential-deadlock"}}};

// A finding may end the job, and is made once for each site, so each twin is a job. They mostly
// wait, so several run at once.
inline void run_twins(const std::string& mpi, int ranks, int count) {
  constexpr int workers = 4;
  const std::string program = built("random_programs.cpp", mpi).folder.path() + "/app";
  const auto fault_of = [](int seed) { return faults[seed % faults.size()]; };
  std::vector<Outcome> outcomes(count);
  std::atomic<int> next_seed = 0;
  const auto work = [&] {
    const Job job(mpi);
    for (int seed = 0; (seed = next_seed++) < count;)
      outcomes[seed] = job.launch(ranks, {program, std::to_string(seed), "1", fault_of(seed).name});
  };
  std::vector<std::thread> threads(workers);
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  for (int seed = 0; seed < count; ++seed) {
    const Fault fault = fault_of(seed);
    BOOST_TEST_CONTEXT(mpi << ", seed " << seed << ", " << fault.name) {
      check_reports(outcomes[seed], fault.kind,
                    std::string_view(fault.name) == "buffering" ? 0 : error_status);
    }
  }
}

// The leeway is that of an allocator; a word for each round would be far more.
inline void check_flat_memory(const std::string& scenario, int rounds) {
  const Outcome outcome =
      built("scenarios.c").launch(2, {"./app", scenario, std::to_string(rounds)});
  check_silent(outcome);
  BOOST_TEST_REQUIRE(outcome.says("grew by "));
  BOOST_TEST_MESSAGE(scenario << " " << outcome.output);
  BOOST_TEST(std::stoi(outcome.output.substr(outcome.output.find("grew by ") + 8)) < 600);
}

}  // namespace mpisan::testing

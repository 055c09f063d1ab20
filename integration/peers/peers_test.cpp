// The checks across ranks, in jobs that take more than a labelled case to set up.

#include "integration/peers/programs.h"

namespace mpisan::testing {
namespace {

// One rank for each command.
Outcome launch_together(const std::vector<Arguments>& commands) {
  const Job& job = built("scenarios.c");
  Arguments line = job.mpirun(1) + commands.front();
  for (std::size_t index = 1; index < commands.size(); ++index)
    line = line + Arguments{":", "-n", "1"} + commands[index];
  return job.run(line);
}

Arguments in_mode(const char* mode, const Arguments& program) {
  return Arguments{mpisan_command(), mode} + program;
}

}  // namespace

BOOST_AUTO_TEST_CASE(random_correct_programs_are_silent) {
  run_correct_programs(mpi_libraries().front(), 5, 0, 40);
  run_correct_programs(mpi_libraries().front(), 3, 0, 5, "threads");
  run_correct_programs(mpi_libraries().back(), 2, 40, 10);
}

BOOST_AUTO_TEST_CASE(each_planted_fault_is_found) {
  run_twins(mpi_libraries().front(), 4, faults.size());
}

BOOST_AUTO_TEST_CASE(memory_stays_flat) {
  check_flat_memory("tags", 100'000);
  check_flat_memory("communicators", 5'000);
}

BOOST_AUTO_TEST_CASE(undefined_bytes_travel_and_padding_stays_quiet) {
  const auto launch = [](const char* scenario, const char* sets_all) {
    const Arguments program{"./app", scenario, sets_all};
    return launch_together(
        {in_mode("valgrind", program), in_mode("run", program), in_mode("valgrind", program)});
  };
  for (const char* scenario : {"send-undefined", "broadcast-undefined"}) {
    const Outcome outcome = launch(scenario, "0");
    BOOST_TEST(outcome.says("depends on uninitialised value"), outcome.output);
    BOOST_TEST(outcome.says(line_with("USES UNDEFINED")), outcome.output);
    BOOST_TEST(outcome.says("which rank 0 sent by MPI_"), outcome.output);
  }
  const Outcome padding_only = launch("send-undefined", "1");
  check_silent(padding_only);
  BOOST_TEST(!padding_only.says("uninitialised"), padding_only.output);
}

BOOST_AUTO_TEST_CASE(the_other_line_is_shown_when_ranks_are_different_programs) {
  const Job other;
  other.build(source_of("scenarios.c"), {"-O1"});
  const Outcome outcome =
      launch_together({in_mode("run", {other.folder.path() + "/app", "mismatch"}),
                       in_mode("run", {"./app", "mismatch"})});
  check_reports(outcome, "signature-mismatch");
  BOOST_TEST(outcome.says("rank 0, MPI_Send at " + line_with("SENDS INTEGER")), outcome.output);
}

BOOST_AUTO_TEST_CASE(a_rank_without_mpisan_is_noticed) {
  const Outcome outcome = launch_together({in_mode("run", {"./app", "none"}), {"./app", "none"}});
  BOOST_TEST((outcome.status != 0 && !outcome.timed_out));
  BOOST_TEST((outcome.says("'mpisan run'") && outcome.says("peers=0")), outcome.output);

  const Arguments alone{"env", "MPISAN_OPTIONS=peers=0"};
  check_silent(
      launch_together({alone + in_mode("run", {"./app", "mismatch"}), {"./app", "mismatch"}}));
}

BOOST_AUTO_TEST_CASE(a_job_that_fails_by_itself_ends_as_it_would_have) {
  const Job& job = built("scenarios.c");
  for (const char* scenario : {"dies", "library-error"}) {
    const Outcome outcome = job.launch(2, {"./app", scenario});
    BOOST_TEST(outcome.status == job.run(job.mpirun(2) + Arguments{"./app", scenario}).status);
    BOOST_TEST((outcome.status != 0 && !outcome.says("MPISanitizer")), outcome.output);
  }
}

BOOST_AUTO_TEST_CASE(an_error_does_not_kill_a_rank_that_is_still_at_work) {
  const Outcome outcome = built("scenarios.c").launch(2, {"./app", "mismatch", "10"});
  check_reports(outcome, "signature-mismatch");
  BOOST_TEST(outcome.says("results written"), outcome.output);
}

}  // namespace mpisan::testing

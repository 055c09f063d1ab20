// What the options do to a job's findings, and `mpisan report` on what the ranks kept.

#include "integration/tools/expect.h"

namespace mpisan::testing {
namespace {

const char* const old_bug = "SUMMARY: MPISanitizer: type-mismatch two_bugs.c:9 in old_bug";
const char* const new_bug = "SUMMARY: MPISanitizer: type-mismatch two_bugs.c:14 in new_bug";

struct TwoBugs : Job {
  TwoBugs() : Job(mpi_libraries().back()) { build(program("two_bugs.c")); }

  Outcome with(const std::string& options, int ranks = 1) {
    settings.environment["MPISAN_OPTIONS"] = options;
    Outcome outcome = ranks == 1 ? run(mpisan({"run", "./app"})) : launch(ranks);
    settings.environment.erase("MPISAN_OPTIONS");
    return outcome;
  }
};

BOOST_FIXTURE_TEST_SUITE(reports, TwoBugs)

BOOST_AUTO_TEST_CASE(options_decide_what_an_error_does) {
  BOOST_TEST(occurrences(expect(with(""), 66, {"finished"}), old_bug) == 1);
  expect(with("exitcode=3"), 3, {old_bug, "finished"});
  expect(with("exitcode=0"), 0, {old_bug, "finished"});
  BOOST_TEST(!expect(with("halt_on_error=1"), 66, {old_bug}).says("finished"));
  expect_silence(with("disable=type-mismatch"), 0, {"finished"});
  expect(with("help=1"), 66, {"report_dir (a path)"});
  expect(with("color=always"), 66, {"\033[1;31m==rank 0==ERROR: MPISanitizer: type-mismatch"});

  expect_silence(with("log_path=logs/job"), 66, {"finished"});
  expect(run({"sh", "-c", "cat logs/job.*"}), 0, {old_bug});
  expect(with("report_dir=app/findings"), 66,
         {"mpisan: report_dir: cannot write in", old_bug, "finished"});

  build(data_file("docs/kinds/handle-leak.c"));
  expect(with(""), 0, {"WARNING: MPISanitizer: handle-leak"});
  expect(with("as_error=handle-leak"), 66, {"ERROR: MPISanitizer: handle-leak"});
}

BOOST_AUTO_TEST_CASE(colour_follows_the_terminal_and_no_color) {
  const Arguments on_terminal{"script", "-qec", command_line(mpisan({"run", "./app"})),
                              "/dev/null"};
  settings.environment["TERM"] = "xterm";
  expect(run(on_terminal), 66, {"\033[1;31m"});
  settings.environment["NO_COLOR"] = "1";
  BOOST_TEST(!expect(run(on_terminal), 66, {old_bug}).says("\033"));
}

BOOST_AUTO_TEST_CASE(many_ranks_give_one_report_on_the_terminal_and_in_files) {
  const Outcome outcome =
      expect(with("report_dir=findings", 4), 66, {"==mpisan: the same type-mis"});
  BOOST_TEST(occurrences(outcome, old_bug) == 1, outcome.output);
  BOOST_TEST(occurrences(outcome, "the same") == 1, outcome.output);
  expect(run(mpisan({"report", "findings"})), 66,
         {"==ranks 0-3==ERROR", old_bug, "mpisan: 1 error and 0 warnings"});
  expect(run(mpisan({"report", "findings", "--format=html"})), 66,
         {"MPI_Bcast(sizes, 4, MPI_INT", "data-ranks=\"0-3\""});
  expect(run(mpisan({"report", "findings", "--format=sarif", "-o", "out.sarif"})), 66);
  expect(run({"cat", "out.sarif"}), 0, {"\"startLine\": 9"});
}

BOOST_AUTO_TEST_CASE(a_killed_rank_loses_nothing_and_a_clean_one_makes_no_file) {
  expect_silence(with("report_dir=clean:disable=all"), 0);
  BOOST_TEST(run({"ls", "clean"}).output.empty());
  expect(run(mpisan({"report", "clean"})), 0, {"no findings"});
  settings.environment["KILL"] = "1";
  expect(with("report_dir=killed"), 128 + 9);
  expect(run(mpisan({"report", "killed"})), 66, {old_bug});
  expect(run({"sh", "-c", "truncate -s -9 killed/*"}), 0);
  expect(run(mpisan({"report", "killed"})), 1, {"is cut off in line 1"});
}

BOOST_AUTO_TEST_CASE(an_old_code_base_fails_only_on_new_findings) {
  expect(with("report_dir=findings"), 66);
  expect(run(mpisan({"report", "findings", "--format", "suppressions", "-o", "known.supp"})), 66);
  expect(run(mpisan({"report", "findings", "--suppressions", "known.supp"})), 0, {"no findings"});
  expect_silence(with("suppressions=known.supp"), 0, {"finished"});
  settings.environment["NEW_BUG"] = "1";
  BOOST_TEST(!expect(with("suppressions=known.supp"), 66, {new_bug}).says(old_bug));

  folder.write("known.supp", "# known\ntype-mismach:old_bug\n");
  expect(with("suppressions=known.supp"), 1, {"known.supp, line 2: unknown kind"});
  expect(with("suppressions=absent.supp"), 1, {"cannot read absent.supp"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mpisan::testing

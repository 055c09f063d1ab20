// Extreme sizes and broken surroundings, under caps: the program is never the casualty.

#include "integration/tools/expect.h"

namespace mpisan::testing {
namespace {

const char* const overflow = "SUMMARY: MPISanitizer: buffer-overflow extremes.c:17 in receive_into";

struct Extremes : Job {
  explicit Extremes(const std::string& mpi = mpi_libraries().front(), Mode mode = Mode::run)
      : Job(mpi, mode) {
    build(data_file("integration/limits/programs/extremes.c"));
    settings.seconds = 600;
    // ASan reserves terabytes of addresses, so it enforces a cap of its own.
    if (mode == Mode::run) caps.emplace_back("--as=12000000000");
    settings.environment["ASAN_OPTIONS"] = "hard_rss_limit_mb=4000";
  }

  Outcome native(const std::string& scenario) const { return run({"./app", scenario}); }
  Outcome checked(const Arguments& words) const { return run(caps + mpisan({"run"}) + words); }
  Outcome shell(const std::string& script) const {
    return run({"sh", "-ec", script, mpisan_command()});
  }

  Arguments caps{"prlimit", "--cpu=30"};
};

std::int64_t number_after(const std::string& label, const Outcome& outcome) {
  BOOST_TEST_REQUIRE(outcome.says(label), outcome.output);
  return std::stoll(outcome.output.substr(outcome.output.rfind(label) + label.size()));
}

void expect_usual_run(const Outcome& checked, const Outcome& native) {
  BOOST_TEST(number_after("result ", checked) == number_after("result ", native));
  BOOST_TEST(number_after("peak ", checked) < 3 * number_after("peak ", native) + 32);
}

BOOST_AUTO_TEST_CASE(huge_datatypes_are_checked_to_their_last_byte) {
  for (const std::string& mpi : mpi_libraries()) {
    const Extremes job(mpi);
    for (const char* scenario : {"deep", "irregular", "large-extent", "large-count", "many"}) {
      BOOST_TEST_INFO_SCOPE(mpi << ' ' << scenario);
      const Outcome native = job.native(scenario);
      const Outcome correct = job.checked({"./app", scenario});
      expect_silence(correct, 0);
      expect_usual_run(correct, native);
      const Outcome wrong =
          expect(job.checked({"./app", scenario, "wrong"}), 66, {overflow, "4 bytes past the end"});
      expect_usual_run(wrong, native);
      BOOST_TEST(wrong.output.size() < 4000U, "the report grows with the datatype");
    }
  }
}

BOOST_AUTO_TEST_CASE(datatypes_past_the_limits_leave_the_program_alone) {
  for (const std::string& mpi : mpi_libraries()) {
    const Extremes job(mpi);
    for (const char* scenario : {"too-deep", "overflowing"}) {
      const Outcome correct = job.checked({"./app", scenario});
      expect_silence(correct, 0);
      expect_usual_run(correct, job.native(scenario));
    }
    expect(job.checked({"--options", "verbosity=1", "./app", "too-deep"}), 0, {"unchecked"});
    expect(job.checked({"./app", "overflowing", "wrong"}), 66, {"buffer-overflow"});
  }
}

BOOST_AUTO_TEST_CASE(huge_datatypes_are_checked_under_asan) {
  const Extremes job(mpi_libraries().front(), Mode::asan);
  for (const char* scenario : {"deep", "irregular", "large-extent", "large-count"}) {
    expect_silence(job.checked({"./app", scenario}), 0, {"result 7"});
    expect(job.checked({"./app", scenario, "wrong"}), 66, {overflow, "result 7"});
  }
}

BOOST_AUTO_TEST_CASE(bugs_hit_a_million_times_are_reported_once_each) {
  for (const std::string& mpi : mpi_libraries()) {
    for (const Mode mode : {Mode::run, Mode::asan}) {
      const Extremes job(mpi, mode);
      const Outcome wrong = expect(job.checked({"./app", "loop", "wrong"}), 66, {"result "});
      for (const std::string kind :
           {"type-mismatch", "buffer-overflow", "signature-mismatch", "pending-buffer-access"}) {
        BOOST_TEST(occurrences(wrong, "SUMMARY: MPISanitizer: " + kind) == 1, wrong.output);
      }
      if (mode == Mode::run) expect_usual_run(wrong, job.native("loop"));
    }
  }
}

BOOST_FIXTURE_TEST_CASE(loans_that_pile_up_on_one_buffer_take_no_longer_each, Extremes) {
  expect_silence(checked({"./app", "piled"}), 0, {"result 7"});
  expect(checked({"./app", "piled", "wrong"}), 66, {"buffer-overlap", "result 7"});
}

BOOST_FIXTURE_TEST_CASE(an_unwritable_folder_gets_one_message, Extremes) {
  for (const std::string option : {"report_dir", "log_path"}) {
    settings.environment["MPISAN_OPTIONS"] = option + "=app/inside/a/file";
    const Outcome correct = expect(launch(3, {"./app", "shallow"}), 0);
    BOOST_TEST(occurrences(correct, "mpisan: " + option + ": cannot write in") == 1);
    BOOST_TEST(occurrences(correct, "result 7") == 3);
    expect(checked({"./app", "shallow", "wrong"}), 66, {overflow, "result 7"});
  }
}

BOOST_FIXTURE_TEST_CASE(a_full_disk_gets_one_message_and_loses_no_report, Extremes) {
  const Outcome outcome = shell(R"sh(mkdir full
      ln -s /dev/full full/findings.0.$(uname -n).$$.jsonl
      ln -s /dev/full full/log.$$
      exec "$0" run --options report_dir=full:log_path=full/log ./app loop wrong)sh");
  expect(outcome, 66, {"result "});
  BOOST_TEST(occurrences(outcome, "No space left on device") == 1, outcome.output);
  BOOST_TEST(occurrences(outcome, "SUMMARY") == 4, outcome.output);
}

BOOST_FIXTURE_TEST_CASE(damaged_debug_information_costs_only_names_and_lines, Extremes) {
  expect(shell(R"sh(strip -o stripped app
      start=0x$(objdump -h app | awk '$2 == ".debug_info" { print $6 }')
      head -c $((start + 200)) app >cut
      cp app garbled
      yes | dd of=garbled bs=1 seek=$((start + 40)) count=3000 conv=notrunc
      chmod +x cut)sh"),
         0);
  for (const char* program : {"./stripped", "./cut", "./garbled"}) {
    expect_silence(checked({program, "shallow"}), 0, {"result 7"});
    expect(checked({program, "shallow", "wrong"}), 66, {"4 bytes past the end", "result 7"});
  }
}

BOOST_FIXTURE_TEST_CASE(a_program_without_all_its_code_is_refused, Extremes) {
  for (const std::string bytes : {"100", "3000", "9000"}) {
    expect(shell("head -c " + bytes + " app >cut; chmod +x cut"), 0);
    for (const char* command : {"run", "valgrind", "doctor"}) {
      expect(run(mpisan({command, "./cut"})), 1, {"the file is cut off"});
    }
  }
}

BOOST_AUTO_TEST_CASE(a_killed_rank_ends_the_job_and_keeps_its_findings) {
  for (const std::string& mpi : mpi_libraries()) {
    Extremes job(mpi);
    job.settings.seconds = 60;
    job.settings.environment["MPISAN_OPTIONS"] = "report_dir=findings";
    const Outcome outcome = job.launch(3, {"./app", "killed", "wrong"});
    BOOST_TEST((!outcome.timed_out && outcome.status != 0), outcome.output);
    expect(job.run(mpisan({"report", "findings"})), 66,
           {"==rank 1==", overflow, "1 error and 0 warnings"});
  }
}

}  // namespace
}  // namespace mpisan::testing

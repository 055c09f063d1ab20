#include <fnmatch.h>

#include <boost/test/unit_test.hpp>
#include <set>

#include "integration/harness/job.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan::testing {
namespace {

std::string program(const std::string& name) {
  return data_file("integration/runtime/programs/" + name);
}

std::string runtime_of(const std::string& mpi) {
  return installed_tree() + "/lib/mpisan/libmpisan-" + mpi + ".so";
}

std::set<std::string> exports_of(const std::string& library) {
  const Outcome listed = run_captured(
      {"nm", "-D", "--defined-only", "--extern-only", "--format=just-symbols", library});
  BOOST_REQUIRE_MESSAGE(listed.succeeded(), listed.output);
  std::set<std::string> symbols;
  for (const std::string_view line : split(trimmed(listed.output), '\n')) symbols.emplace(line);
  return symbols;
}

std::string mpi_library_of(const std::string& runtime) {
  const std::string needed = run_captured({"ldd", runtime}).output;
  const std::size_t path = needed.find("=> ", needed.find("libmpi")) + 3;
  return needed.substr(path, needed.find(' ', path) - path);
}

bool needs_no_check(const std::string& function) {
  static const std::string list =
      read_file(data_file("integration/runtime/unchecked_functions.txt"), 1 << 20);
  const std::vector<std::string_view> patterns = split(list, '\n');
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    return fnmatch(("PMPI_" + std::string(pattern)).c_str(), function.c_str(), 0) == 0;
  });
}

BOOST_AUTO_TEST_CASE(each_function_is_intercepted_or_listed) {
  for (const std::string& mpi : mpi_libraries()) {
    const std::set<std::string> ours = exports_of(runtime_of(mpi));
    int intercepted = 0;
    for (const std::string& function : exports_of(mpi_library_of(runtime_of(mpi)))) {
      if (!function.starts_with("PMPI_")) continue;
      const bool is_ours = ours.contains(function) && ours.contains(function.substr(1));
      intercepted += is_ours ? 1 : 0;
      BOOST_TEST(is_ours != needs_no_check(function),
                 mpi << ": " << function << " must be either intercepted or listed");
    }
    BOOST_TEST(intercepted > 250);
  }
}

BOOST_AUTO_TEST_CASE(runtime_keeps_its_own_symbols_private) {
  for (const std::string& symbol : exports_of(runtime_of(mpi_libraries().front()))) {
    const bool is_allocator = symbol.starts_with("_Zn") || symbol.starts_with("_Zd");
    BOOST_TEST((!symbol.starts_with("_Z") || is_allocator), symbol << " is exported");
  }
}

void expect_agreement_with_model(const std::string& mpi, Mode mode, const std::string& seed,
                                 const std::string& rounds) {
  Job job(mpi, mode);
  job.settings.environment["MPISAN_OPTIONS"] = "log_path=findings";
  job.build(program("random_loans.c"), {"-rdynamic"});
  const Outcome outcome = job.launch(1, {"./app", seed, rounds});
  BOOST_TEST(outcome.says("agreed after " + rounds + " rounds"), outcome.output);
  BOOST_TEST(!outcome.says(" 0 forbidden"), outcome.output);
  BOOST_TEST(!outcome.says("Invalid"), outcome.output);
}

BOOST_AUTO_TEST_CASE(loans_agree_with_model_under_asan) {
  expect_agreement_with_model(mpi_libraries().back(), Mode::asan, "1", "400");
}

BOOST_AUTO_TEST_CASE(loans_agree_with_model_under_valgrind) {
  expect_agreement_with_model(mpi_libraries().front(), Mode::valgrind, "2", "100");
}

BOOST_AUTO_TEST_CASE(repeated_work_takes_no_more_memory) {
  for (const std::string& mpi : mpi_libraries()) {
    Job job(mpi, Mode::run);
    job.build(program("steady_memory.c"));
    const Outcome outcome = job.launch(2, {"./app"});
    BOOST_TEST_REQUIRE((outcome.succeeded() && outcome.says("windows ")), outcome.output);
    // MPICH itself may lose 64 bytes with a datatype.
    const int allowed = mpi == "mpich" ? 96 : 32;
    for (const std::string_view line : split(trimmed(outcome.output), '\n'))
      BOOST_TEST(std::stoi(std::string(line.substr(line.find(' ')))) < allowed,
                 mpi << ": " << line);
  }
}

BOOST_AUTO_TEST_CASE(users_own_findings_still_show) {
  const std::string& mpi = mpi_libraries().front();
  Job asan(mpi, Mode::asan);
  asan.build(program("ordinary_bugs.c"));
  const Outcome overflow = asan.launch(1, {"./app", "overflow"});
  BOOST_TEST(overflow.says("AddressSanitizer: heap-buffer-overflow"), overflow.output);
  BOOST_TEST(overflow.says(" in overflow_beside_loan "), overflow.output);
  const Outcome leak = asan.launch(1, {"./app", "leak"});
  BOOST_TEST(leak.says("123 byte(s) leaked in 1 allocation(s)"), leak.output);

  Job valgrind(mpi, Mode::valgrind);
  valgrind.build(program("ordinary_bugs.c"));
  const Outcome invalid = valgrind.launch(1, {"./app", "overflow"});
  BOOST_TEST(invalid.says("0 bytes after a block of size 13"), invalid.output);
  BOOST_TEST(!invalid.says("MPISanitizer"), invalid.output);
}

}  // namespace
}  // namespace mpisan::testing

// Runs the labelled programs of cases/ and docs/kinds/. README.md describes them, and the CASE_
// variables.

#include <fmt/core.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "integration/harness/case.h"
#include "sanitizer/base/text.h"

namespace mpisan::testing {
namespace {

struct Cell {
  std::string mpi;
  Mode mode;
};

Arguments setting(const char* variable) {
  const std::string text = environment_variable(variable);
  Arguments words;
  for (const std::string_view word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

bool admits(const Arguments& choices, const std::string& name) {
  return choices.empty() || choices[0] == "all" ||
         std::find(choices.begin(), choices.end(), name) != choices.end();
}

std::vector<Case> chosen_cases() {
  const Arguments parts = setting("CASE_NAMES");
  std::map<std::string, std::string> paths_by_name;
  for (const char* folder : {"integration/cases", "docs/kinds"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      const std::string path = entry.path();
      const auto is_in_path = [&](const std::string& part) {
        return path.find(part) != std::string::npos;
      };
      if (admits({".c", ".cpp", ".F90"}, entry.path().extension()) &&
          (parts.empty() || std::any_of(parts.begin(), parts.end(), is_in_path))) {
        paths_by_name[entry.path().lexically_relative(folder)] = data_file(path);
      }
    }
  }
  std::vector<Case> cases;
  for (const auto& [name, path] : paths_by_name) cases.emplace_back(name, path);
  return cases;
}

// Drawn by the case's name, so that adding a case moves no other. Valgrind is slow, and so rare.
std::vector<Cell> cells_for(const Case& test) {
  const std::size_t draw = std::hash<std::string>{}(test.name());
  Arguments libraries;
  for (const std::string& mpi : mpi_libraries()) {
    if (admits(test.words("mpi"), mpi) && admits(setting("CASE_MPI"), mpi))
      libraries.push_back(mpi);
  }
  if (setting("CASE_MPI").empty() && !libraries.empty()) {
    libraries = {libraries[draw % libraries.size()]};
  }

  const Arguments wanted = setting("CASE_MODES");
  std::vector<Mode> modes;
  for (const Mode mode : {Mode::asan, Mode::run, Mode::valgrind}) {
    if (admits(wanted.empty() ? test.words("modes") : wanted, name_of(mode))) modes.push_back(mode);
  }
  if (wanted.empty() && modes.size() > 1) {
    if (modes.back() == Mode::valgrind && draw / 2 % 4 != 0) modes.pop_back();
    modes = {modes[draw / 8 % modes.size()]};
  }

  std::vector<Cell> cells;
  for (const std::string& mpi : libraries) {
    for (const Mode mode : modes) cells.push_back({mpi, mode});
  }
  return cells;
}

void check_twin(const Case& test, const Cell& cell, bool fixed) {
  const Outcome outcome = test.build_and_run(cell.mpi, cell.mode, fixed, setting("CASE_FLAGS"));
  const std::string fault =
      fixed ? test.fault_of_correct(outcome) : test.fault_of_buggy(outcome, cell.mode);
  const std::string title = fmt::format("{} [{}, {}, {}]", test.name(), cell.mpi,
                                        name_of(cell.mode), fixed ? "correct" : "buggy");
  if (fault.empty() && !setting("CASE_SHOW").empty()) fmt::print("{}\n{}", title, outcome.output);
  BOOST_TEST(fault.empty(), title << ": " << fault << "\n" << outcome.output);
}

int number_in(const char* variable, int fallback) {
  return setting(variable).empty() ? fallback : std::stoi(setting(variable)[0]);
}

void add_twin(const Case& test, const Cell& cell, bool fixed) {
  std::string name = fmt::format("{}-{}-{}-{}", test.name(), cell.mpi, name_of(cell.mode),
                                 fixed ? "correct" : "buggy");
  std::replace(name.begin(), name.end(), '/', '.');
  boost::unit_test::framework::master_test_suite().add(boost::unit_test::make_test_case(
      [=] { check_twin(test, cell, fixed); }, name, __FILE__, __LINE__));
}

struct Registration {
  Registration() {
    const int shards = number_in("TEST_TOTAL_SHARDS", 1);
    const int shard = number_in("TEST_SHARD_INDEX", 0);
    int turn = 0;
    for (const Case& test : chosen_cases()) {
      for (const Cell& cell : cells_for(test)) {
        if (turn++ % shards != shard) continue;
        if (test.is_reported_in(cell.mode)) add_twin(test, cell, false);
        add_twin(test, cell, true);
      }
    }
  }
} const registration;

}  // namespace
}  // namespace mpisan::testing

// Builds the fixtures with each compiler, loads them, and holds what is found at each probe against
// the probe's comment: "COUNT TYPE => PART in OBJECT-SIZE, VERDICT". "silent" and "mismatch" alone
// ask only for the verdict, and what is "(unoptimised)" may go unfound in an optimised build.

#include <dlfcn.h>
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <random>
#include <set>

#include "cli/process.h"
#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/notation.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/debuginfo/variable_search.h"
#include "sanitizer/declared/declared_check.h"
#include "sanitizer/declared/screen.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/build.h"

namespace mpisan {
namespace {

constexpr std::size_t most_bytes = 1 << 24;

struct Session {
  std::string source;
  bool is_optimized = false;
  std::vector<Range> blocks{};
  std::set<int> probed_lines{};
  // Without it, the comments are not held against anything.
  bool is_judged = true;
  int findings = 0;
} session;

TypemapPtr primitive_named(std::string_view name) {
  using enum Representation;
  for (const Primitive& primitive :
       {Primitive{"byte", bytes, 1}, Primitive{"char", character, 1},
        Primitive{"int", signed_integer, 4}, Primitive{"unsigned", unsigned_integer, 4},
        Primitive{"float", floating, 4}, Primitive{"double", floating, 8}})
    if (primitive.name == name) return make_primitive(primitive);
  throw std::invalid_argument(std::string(name));
}

std::optional<Range> block_at(Address address) {
  std::optional<Range> latest;
  for (const Range block : session.blocks)
    if (block.contains(address)) latest = block;
  return latest;
}

// The comment of the nearest frame that has one.
std::string_view comment_for(const Frame& frame) {
  const auto lines = split(session.source, '\n');
  for (const Site site : backtrace(frame))
    for (const SourceLocation& location : symbolize(site)) {
      if (!base_name(location.file).starts_with("variables.") || location.line < 1 ||
          location.line > std::ssize(lines))
        continue;
      const std::string_view line = lines[location.line - 1];
      if (line.find(" => ") == line.npos) continue;
      session.probed_lines.insert(location.line);
      return trimmed(line.substr(line.find_last_of("/!") + 1));
    }
  return "";
}

void examine(Address buffer, const Frame& frame) {
  std::string_view comment = comment_for(frame);
  if (!session.is_judged) comment = "2 int => anything";
  BOOST_REQUIRE(!comment.empty());
  const auto words = split(comment, ' ');
  const TypemapPtr type = primitive_named(words[1]);
  const Transfer transfer{{buffer, std::stoi(std::string(words[0])), type.get()}, buffer, "buf"};
  const Caller caller{"MPI_Send", frame};

  const DeclaredVerdict screened = screen_declaration(transfer, caller, block_at(buffer));
  const std::optional<Variable> variable = find_variable(buffer, block_at(buffer), frame);
  const auto finding = variable ? check_declaration(transfer, caller, *variable) : std::nullopt;
  session.findings += finding ? 1 : 0;
  if (!session.is_judged) return;

  std::string verdict = !finding                               ? ""
                        : finding->severity == Severity::error ? "mismatch"
                                                               : "warning";
  if (variable && variable->object &&
      !variable->object->contains(Range::sized(buffer, transfer.region.size()))) {
    verdict = "outgrown";
    BOOST_TEST(screened.outgrown_object.has_value(), comment);
  }
  BOOST_TEST(screened.is_suspect == finding.has_value(), comment);
  std::string found = variable ? designator(*variable, buffer) : "nothing";
  if (variable && variable->object) found += fmt::format(" in {}", variable->object->size());
  if (!verdict.empty()) found += ", " + verdict;

  std::string_view expected = comment.substr(comment.find("=> ") + 3);
  if (expected.ends_with("(unoptimised)")) {
    if (session.is_optimized) return;
    expected = trimmed(expected.substr(0, expected.rfind('(')));
  }
  if (expected == "silent" || expected == "mismatch") found = verdict.empty() ? "silent" : verdict;
  BOOST_TEST(found == expected, comment << ", but found " << found);
}

class Library {
 public:
  Library(const std::string& compiler, const std::string& fixture, const Arguments& flags) {
    session = {read_file("tests/declared/fixtures/" + fixture, most_bytes),
               std::find(flags.begin(), flags.end(), "-O2") != flags.end()};
    folder.write(fixture, session.source);
    run(Arguments{compiler, "-g", "-w", "-shared", "-fPIC", "-fno-builtin-malloc", fixture, "-o",
                  "fixture.so", "-Wl,--wrap=malloc,--wrap=_Znwm,--wrap=_Znam"} +
        flags);
  }

  void run(const Arguments& command) const {
    const Outcome outcome = run_captured(command, {.directory = folder.path()});
    BOOST_REQUIRE_MESSAGE(outcome.succeeded(), outcome.output);
  }

  void load_and_probe(const std::string& name = "fixture.so") const {
    void* library = dlopen((folder.path() + "/" + name).c_str(), RTLD_NOW);
    BOOST_REQUIRE_MESSAGE(library != nullptr, dlerror());
    int four = 4;
    reinterpret_cast<void (*)(int*)>(dlsym(library, "run_fixture"))(&four);
  }

  ScratchDirectory folder;
};

void check_builds(const std::string& compiler, const std::string& fixture,
                  const std::vector<Arguments>& builds) {
  for (const Arguments& flags : builds) {
    BOOST_TEST_CONTEXT(compiler << " " << command_line(flags)) {
      Library(compiler, fixture, flags).load_and_probe();
      BOOST_TEST(session.probed_lines.size() >= 14U);
    }
  }
}

BOOST_AUTO_TEST_CASE(variables_of_c) {
  check_builds("gcc", "variables.c",
               {{"-O0", "-gdwarf-4"}, {"-O2"}, {"-O2", "-flto"}, {"-O0", "-gz", "-gsplit-dwarf"}});
  check_builds("clang", "variables.c", {{"-O0"}, {"-O2", "-gdwarf-4"}});
}

BOOST_AUTO_TEST_CASE(variables_of_cpp) {
  check_builds("g++", "variables.cpp", {{"-O0"}, {"-O2"}});
  check_builds("clang++", "variables.cpp", {{"-O0"}, {"-O2"}});
}

BOOST_AUTO_TEST_CASE(variables_of_fortran) {
  const std::string lenient = "-fallow-argument-mismatch";
  check_builds("gfortran", "variables.f90",
               {{"-O0", lenient}, {"-O2", lenient}, {"-O2", "-gdwarf-4", lenient}});
}

BOOST_AUTO_TEST_CASE(a_separate_debug_file_is_read) {
  const Library library("gcc", "variables.c", {"-Wl,--build-id"});
  library.run({"objcopy", "--only-keep-debug", "fixture.so", "fixture.debug"});
  library.run({"objcopy", "--strip-all", "--add-gnu-debuglink=fixture.debug", "fixture.so"});
  library.load_and_probe();
  BOOST_TEST(session.findings > 10);
}

BOOST_AUTO_TEST_CASE(types_are_still_checked_without_the_source) {
  const Library library("gcc", "variables.c", {});
  library.run({"rm", "variables.c"});
  session.is_judged = false;
  library.load_and_probe();
  BOOST_TEST(session.findings > 10);
}

BOOST_AUTO_TEST_CASE(nothing_is_said_without_debug_information) {
  const Library library("gcc", "variables.c", {"-g0"});
  session.is_judged = false;
  library.load_and_probe();
  BOOST_TEST(session.findings == 0);
}

BOOST_AUTO_TEST_CASE(damaged_debug_information_is_survived) {
  const char* rounds = std::getenv("DAMAGE_ROUNDS");
  for (const auto& [compiler, fixture, flag] :
       {std::tuple{"gcc", "variables.c", "-O2"},
        std::tuple{"gfortran", "variables.f90", "-fallow-argument-mismatch"}}) {
    const Library library(compiler, fixture, {flag});
    session.is_judged = false;
    const std::string whole = read_file(library.folder.path() + "/fixture.so", most_bytes);
    library.run({"objcopy", "--dump-section", ".debug_info=info", "fixture.so", "unused.so"});
    const std::string info = read_file(library.folder.path() + "/info", most_bytes);
    const std::size_t start = whole.find(info);
    BOOST_REQUIRE(start != whole.npos);
    for (int seed = 0; seed < (rounds != nullptr ? std::atoi(rounds) : 25); ++seed) {
      std::mt19937 random(seed);
      std::string damaged = whole;
      // The abbreviations and line tables come next.
      for (int flips = 0; flips <= seed % 8; ++flips)
        damaged[start + random() % (info.size() + 1500)] = static_cast<char>(random());
      const std::string name = fmt::format("damaged{}.so", seed);
      library.folder.write(name, damaged);
      library.load_and_probe(name);
    }
    BOOST_TEST(session.findings > 0);
  }
}

}  // namespace
}  // namespace mpisan

#pragma GCC visibility push(default)
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
void probe(const void* buffer) {
  mpisan::examine(mpisan::address_of(buffer), MPISAN_CALLER_FRAME());
}
void probe_(const void* buffer) {
  mpisan::examine(mpisan::address_of(buffer), MPISAN_CALLER_FRAME());
}
void keep(const void* /*pointer*/) {}
void keep_(const void* /*pointer*/) {}

void* __wrap_malloc(std::size_t size) {
  void* block = std::calloc(1, size);
  mpisan::session.blocks.push_back(
      mpisan::Range::sized(mpisan::address_of(block), static_cast<mpisan::Offset>(size)));
  return block;
}
void* __wrap__Znwm(std::size_t size) { return __wrap_malloc(size); }
void* __wrap__Znam(std::size_t size) { return __wrap_malloc(size); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
}
#pragma GCC visibility pop

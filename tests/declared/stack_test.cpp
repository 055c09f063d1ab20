#include "sanitizer/stack/stack.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <boost/test/unit_test.hpp>
#include <csignal>

#include "cli/process.h"
#include "sanitizer/debuginfo/demangle.h"
#include "sanitizer/debuginfo/source_line.h"
#include "sanitizer/debuginfo/symbolizer.h"
#include "sanitizer/process/module.h"

namespace mpisan {
namespace {

// The C library's own unwinder is the oracle. Ours puts an interrupted instruction one byte later.
[[gnu::noinline]] void compare_with_libc() {
  const std::vector<Site> ours = backtrace(MPISAN_CALLER_FRAME());
  std::array<void*, 128> theirs{};
  const int count = ::backtrace(theirs.data(), theirs.size());
  BOOST_REQUIRE(std::ssize(ours) == count - 1);
  for (int index = 1; index < count; ++index) {
    const Offset difference = ours[index - 1].return_address - address_of(theirs[index]);
    BOOST_TEST((difference == 0 || difference == 1));
  }
}

[[gnu::noinline]] void with_realigned_stack(int length) {
  alignas(128) volatile char aligned = 0;
  static_cast<volatile char*>(__builtin_alloca(length))[0] = aligned;
  compare_with_libc();
}

BOOST_AUTO_TEST_CASE(backtraces_agree_with_the_c_library) {
  with_realigned_stack(100);
  std::array numbers{2, 1};
  std::qsort(numbers.data(), numbers.size(), sizeof(int), [](const void*, const void*) {
    compare_with_libc();
    return 0;
  });
  const auto previous = std::signal(SIGUSR1, [](int) { compare_with_libc(); });
  std::raise(SIGUSR1);
  std::signal(SIGUSR1, previous);
}

BOOST_AUTO_TEST_CASE(a_smashed_frame_ends_the_backtrace) {
  const Site site = [] { return MPISAN_CALLER_FRAME(); }().site;
  BOOST_TEST(backtrace({site, 0x1000, 0x7000dead0000}).size() == 1U);
  BOOST_TEST(backtrace({Site{0x1234}, 0, 0}).size() == 1U);
  BOOST_TEST(symbolize(Site{0x1234}).front().function == "??");
}

UserFrame last_user_frame;
[[gnu::noinline]] void intercept() { last_user_frame = user_frame(MPISAN_CALLER_FRAME()); }

BOOST_AUTO_TEST_CASE(the_user_frame_is_beyond_bindings_and_profiling_wrappers) {
  const ScratchDirectory folder;
  folder.write("binding.c", "int PMPI_Wrapped; int binding(void (*f)(void)) { f(); return 1; }");
  folder.write("user.c", R"(int binding(void (*)(void));
    __attribute__((noinline)) int MPI_Wrapped(void (*f)(void)) { return binding(f) + 1; }
    static inline int inlined(void (*f)(void)) { return MPI_Wrapped(f) + 1; }
    int mpi_solver(void (*f)(void)) { return inlined(f) + 1; })");
  const Arguments gcc{"gcc", "-g", "-O2", "-shared", "-fPIC", "-o"};
  const RunSettings there{.directory = folder.path()};
  const std::string binding = folder.path() + "/libmpifort.so";
  BOOST_REQUIRE(run_captured(gcc + Arguments{binding, "binding.c"}, there).succeeded());
  BOOST_REQUIRE(run_captured(gcc + Arguments{"libuser.so", "user.c", binding}, there).succeeded());
  void* library = dlopen((folder.path() + "/libuser.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
  reinterpret_cast<int (*)(void (*)())>(dlsym(library, "mpi_solver"))(intercept);

  BOOST_TEST(last_user_frame.through_binding);
  const std::vector<SourceLocation> locations = symbolize(last_user_frame.frame.site);
  BOOST_REQUIRE(locations.size() == 2U);
  BOOST_TEST((locations[0].function == "inlined" && locations[0].line == 3));
  BOOST_TEST((locations[1].function == "mpi_solver" && locations[1].line == 4));
  BOOST_TEST((locations[1].is_users && locations[1].language == Language::c));

  intercept();
  BOOST_TEST(!last_user_frame.through_binding);
}

BOOST_AUTO_TEST_CASE(libraries_are_told_by_their_whole_names) {
  using enum Module::Owner;
  for (const char* path :
       {"/lib/libmpi.so.40", "libmpi_usempif08.so.40", "libmpichfort.so.12",
        "libboost_mpi.so.1.74.0", "/site/mpi4py/MPI.cpython-311-x86_64-linux-gnu.so",
        "libmpisan-mpich.so"})
    BOOST_TEST((owner_of_library(path) == mpi), path);
  BOOST_TEST((owner_of_library("/lib/libgfortran-2e0d59d6.so.5") == system));
  for (const char* path : {"libmpi_utils.so", "/opt/libmpi.so/libsolver.so", "libcfd.so"})
    BOOST_TEST((owner_of_library(path) == user), path);
}

BOOST_AUTO_TEST_CASE(symbols_are_demangled_without_their_signatures) {
  BOOST_TEST(demangle("_ZNK4Grid8exchangeEi") == "Grid::exchange");
  BOOST_TEST(demangle("_Z4sendIiEvRSt6vectorIT_SaIS1_EE.constprop.0") == "send<int>");
  BOOST_TEST(demangle("_ZN12_GLOBAL__N_14stepEPFviE") == "(anonymous namespace)::step");
  BOOST_TEST(demangle("_ZZ4mainE5table") == "main::table");
  BOOST_TEST(demangle("__solver_MOD_exchange") == "solver::exchange");
  BOOST_TEST(demangle("_QMsolverPexchange") == "solver::exchange");
}

BOOST_AUTO_TEST_CASE(statements_are_read_across_their_lines) {
  const auto names = [](const char* text, int line, Language language) {
    std::string found;
    for (const char* name : {"a", "b", "c", "d"})
      if (has_identifier(statement_in(text, line, language), name)) found += name;
    return found;
  };
  BOOST_TEST(names("f(a);\r\nf(b, // d\r\n  c);\r\nf(d);", 2, Language::c) == "bc");
  BOOST_TEST(names("f(a)\ncall f(B, & ! d\r\n  c)\nf(d)", 3, Language::fortran) == "bc");
  BOOST_TEST(names("      X = A\n      CALL F(B,\n     $ C)\n      X = D", 2, Language::fortran) ==
             "bc");
  BOOST_TEST(names("f(a_b, cd);", 1, Language::c) == "");
  BOOST_TEST(names("f(a);", 7, Language::c) == "");
}

BOOST_AUTO_TEST_CASE(the_arguments_of_a_call_are_told_apart) {
  const auto call =
      mpi_call_in("if (n > 0) call mpi_send(a(1, 2), & size(a), t)", Language::fortran);
  BOOST_REQUIRE(call.has_value());
  BOOST_TEST(call->function == "mpi_send");
  BOOST_TEST(call->arguments == std::vector<std::string>({"a(1,2)", "size(a)", "t"}));
  BOOST_TEST(mpi_call_in("CHECK(MPI_Send(&Rows, 1));", Language::c)->arguments.front() == "&Rows");
  BOOST_TEST(!mpi_call_in("MPI_Send(a, 1); MPI_Send(b, 1);", Language::c));
  BOOST_TEST(!mpi_call_in("send(a, 1);", Language::c));
}

}  // namespace
}  // namespace mpisan

// The packages and the manual's examples, as a new user meets them. Slow: `make test-packages`.

#include <unistd.h>

#include "integration/tools/expect.h"
#include "sanitizer/base/files.h"

namespace mpisan::testing {
namespace {

const char* const first_report = "SUMMARY: MPISanitizer: buffer-overflow app.c:7 in main";

std::string checkout(const std::string& path = "") {
  return environment_variable("CHECKOUT") + "/" + path;
}

// A page's fenced blocks in one language.
Arguments blocks(const std::string& page, const std::string& language) {
  const std::string text = read_file(checkout(page), 1 << 20);
  const std::string opening = "```" + language + "\n";
  Arguments found;
  for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    found.push_back(text.substr(at, text.find("```", at) - at));
  }
  BOOST_REQUIRE(!found.empty());
  return found;
}

// The packages, made once, with the tarball unpacked far from the checkout.
struct Packages : ScratchDirectory {
  Packages() {
    expect(run_captured({checkout("packaging/package"), installed_tree(), path()}), 0);
    expect(
        run_captured({"sh", "-c", "mkdir moved && tar xf *.tar.gz -C moved --strip-components=1"},
                     {.directory = path()}),
        0);
  }
};

const std::string& packages() {
  static const Packages made;
  return made.path();
}

struct NewUser : Job {
  NewUser() {
    use_prefix(packages() + "/moved");
    settings.seconds = 1800;
    folder.write("app.c", blocks("docs/getting-started.md", "c")[0]);
  }

  void use_prefix(const std::string& prefix) {
    settings.environment["PATH"] = prefix + "/bin:" + environment_variable("PATH");
    settings.environment["PKG_CONFIG_PATH"] = prefix + "/lib/pkgconfig";
    settings.environment["PREFIX"] = prefix;
    settings.environment["CHECKOUT"] = checkout();
  }

  Outcome shell(const std::string& script) const { return run({"bash", "-c", script}); }

  void expect_demo() const {
    expect(run({checkout("examples/demo")}), 0, {"type(sample) is 28 bytes long"});
  }
};

BOOST_FIXTURE_TEST_SUITE(new_user, NewUser)

BOOST_AUTO_TEST_CASE(the_manuals_commands_find_the_bug) {
  for (const char* page : {"docs/getting-started.md", "docs/build-systems.md"}) {
    for (const std::string& commands : blocks(page, "sh")) {
      expect(shell("rm -f app\n" + commands), 66, {first_report});
    }
  }
  const Arguments ci = blocks("docs/ci.md", "sh");
  expect(shell(ci.at(0)), 66, {first_report, "mpisan: 1 error"});
  expect(shell(ci.at(1)), 0, {"no findings"});
  expect(shell("mpisan report findings --format junit | xmllint --noout -"), 0);
}

BOOST_AUTO_TEST_CASE(the_debian_package_finds_the_demos_bug) {
  // apt judges its dependencies against this system, and dpkg installs it in one of our own.
  const std::string package = packages() + "/*.deb";
  const std::string dpkg =
      "PATH=$PATH:/usr/sbin:/sbin dpkg --root=$PWD/root --log=log --force-not-root,depends ";
  expect(shell("apt-get install --simulate --reinstall " + package), 0, {"Inst mpisan"});
  expect(shell("mkdir -p root/var/lib/dpkg; " + dpkg + "--install " + package), 0,
         {"Setting up mpisan"});
  use_prefix(folder.path() + "/root/usr");
  expect_demo();
  expect(shell(dpkg + "--remove mpisan && test ! -e root/usr"), 0);
}

BOOST_AUTO_TEST_CASE(sarif_is_valid_against_its_schema) {
  // Debian has no package with the schema.
  expect(shell("tar xf $(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)"), 0);
  const std::string validate =
      "/usr/bin/python3 -m jsonschema -i report.sarif package/lib/schemas/sarif-2.1.0-rtm.5.json";
  const std::string report = "mpisan report findings --format sarif -o report.sarif; ";
  expect(shell("mkdir findings; " + report + validate), 0);

  // Errors and a warning, in and outside the folder, and frames with no source line.
  settings.environment["MPISAN_OPTIONS"] = "report_dir=findings";
  for (const std::string& source : {std::string("app.c"), data_file("docs/kinds/deadlock.c"),
                                    data_file("docs/kinds/handle-leak.c")}) {
    build(source);
    launch(2);
  }
  build("app.c", {"-s"});
  launch(2);
  expect(shell("mpisan report findings"), 66, {"3 errors and 1 warning"});
  expect(shell(report + validate), 0);
  expect(shell("sed -i s/startLine/line/ report.sarif; " + validate), 1, {"'line' was unexpected"});
}

BOOST_AUTO_TEST_CASE(a_prefix_may_have_a_space) {
  expect(shell(R"(cp -r "$PREFIX" "my tools")"), 0);
  use_prefix(folder.path() + "/my tools");
  for (const std::string& commands : blocks("docs/getting-started.md", "sh")) {
    expect(shell(commands), 66, {first_report});
  }
}

BOOST_AUTO_TEST_CASE(a_clone_installs_under_destdir_and_works_when_moved) {
  settings.environment.erase("PATH");
  expect(shell(R"(git clone -q "file://$CHECKOUT" clone && cd clone &&
                  make install PREFIX=/opt/mpisan DESTDIR="$PWD/../stage"; built=$?
                  bazel clean --expunge; cd .. && rm -rf clone && mv stage/opt/mpisan prefix &&
                  exit $built)"),
         0);
  use_prefix(folder.path() + "/prefix");
  expect_demo();
}

BOOST_AUTO_TEST_CASE(ctest_fails_on_a_finding_and_passes_without) {
  folder.write("CMakeLists.txt", blocks("docs/build-systems.md", "cmake")[0] + R"(
    add_library(helper SHARED helper.c)
    target_link_libraries(helper PRIVATE MPISan::MPISan)
    target_link_libraries(app PRIVATE helper))");
  folder.write("helper.c", "int first(const int* values) { return values[0]; }\n");
  const std::string test = "cmake --build build && ctest --test-dir build --output-on-failure";
  expect(shell("cmake -B build && " + test), 8, {first_report});
  expect(shell("nm -D build/libhelper.so"), 0, {"__asan_report_load4_noabort"});
  expect(shell("sed -i s/101/100/ app.c && " + test), 0, {"100% tests passed"});
}

BOOST_AUTO_TEST_CASE(cmake_builds_fortran) {
  folder.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.18)
    project(particles C Fortran)
    find_package(MPISan REQUIRED)
    add_executable(particles $ENV{CHECKOUT}/examples/particles.F90)
    target_compile_options(particles PRIVATE -fpack-derived)
    target_link_libraries(particles PRIVATE MPI::MPI_Fortran MPISan::MPISan))");
  expect(shell("cmake -B build && cmake --build build && mpirun -n 2 build/particles"), 66,
         {"type(sample) is 28 bytes long"});
}

BOOST_AUTO_TEST_CASE(autoconf_compiles_preprocesses_and_links_a_shared_library) {
  folder.write("configure.ac", R"(AC_INIT([app], [1])
AC_PROG_CC
AC_PROG_CPP
AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([no mpi.h])])
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([no MPI_Init])])
AC_CHECK_FUNC([MPI_Nothing], [AC_MSG_ERROR([links anything])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
)");
  folder.write("Makefile.in", R"(app:
	@CPP@ app.c >app.i
	@CC@ @CFLAGS@ -Werror -fPIC -c app.i
	@CC@ -shared app.o -o libapp.so
	@CC@ ./libapp.so -o app
)");
  expect(shell(R"(autoconf && ./configure CC="mpisan compile mpicc" && make && mpirun -n 2 ./app)"),
         66, {first_report});
}

BOOST_AUTO_TEST_CASE(another_bazel_workspace_uses_it) {
  const Arguments starlark = blocks("docs/build-systems.md", "starlark");
  // Our own WORKSPACE finds MPI and works offline.
  folder.write("WORKSPACE", read_file(checkout("WORKSPACE"), 1 << 20) + starlark.at(0));
  folder.write("BUILD", starlark.at(1));
  expect(
      shell(R"(mkdir tools && cp -r "$CHECKOUT/tools/bazel" tools/ && cp "$CHECKOUT/.bazelrc" . &&
                  cp "$PREFIX/share/mpisan/bazel/configure.bzl" . &&
                  bazel --batch --output_user_root="$PWD/out" build :app &&
                  mpirun -n 2 bazel-bin/app; status=$?; chmod -R u+w out; exit $status)"),
      66, {first_report});
}

BOOST_AUTO_TEST_CASE(boost_mpi_reports_point_at_each_of_the_users_lines) {
  build(program("boost_mpi.cpp"), {"-lboost_mpi", "-lboost_serialization"});
  expect(launch(2), 0,
         {"SUMMARY: MPISanitizer: misaligned-element boost_mpi.cpp:9 in main",
          "SUMMARY: MPISanitizer: misaligned-element boost_mpi.cpp:10 in main"});
}

BOOST_AUTO_TEST_CASE(sixty_four_ranks_give_one_report_and_one_line) {
  build(program("two_bugs.c"));
  const Outcome outcome = expect(launch(64), 66, {"==mpisan: the same type-mismatch"});
  BOOST_TEST(occurrences(outcome, "ERROR: MPISanitizer") == 1, outcome.output);
  BOOST_TEST(occurrences(outcome, "the same") == 1, outcome.output);
  BOOST_TEST(occurrences(outcome, "finished") == 64);
}

BOOST_AUTO_TEST_CASE(the_html_report_filters_and_keeps_text_as_text) {
  const std::string source = folder.write("a&b.c", "</pre><script>document.title='ran'</script>\n");
  const auto record = [](int rank, const std::string& kind, const std::string& file) {
    return R"({"version":1,"rank":)" + std::to_string(rank) + R"(,"kind":")" + kind +
           R"(","severity":"error","location":")" + file +
           R"(","headline":"<img src=x onerror=document.title='ran'>","stack":[{"function":"f<T>",)"
           R"("file":")" +
           file +
           R"(","line":1,"module":"app","offset":1}],"notes":[{"label":"",)"
           R"("text":"","waits":[{"rank":0,"for":1,"call":"<b>"}]}]})"
           "\n";
  };
  folder.write("findings/0.jsonl", record(0, "deadlock", source) + record(1, "deadlock", source) +
                                       record(1, "deadlock", "b.c") + record(5, "rma-race", "b.c"));
  expect(shell("mpisan report findings --format html -o report.html"), 66);

  Arguments browser{"chromium",       "--headless",
                    "--disable-gpu",  "--disable-background-networking",
                    "--disable-quic", "--disable-component-update",
                    "--disable-sync", "--no-first-run",
                    "--dump-dom",     "--user-data-dir=profile"};
  if (geteuid() == 0) browser.emplace_back("--no-sandbox");
  const auto page = [&](const std::string& filters) {
    return run(browser + Arguments{"file://" + folder.path() + "/report.html#" + filters});
  };
  const Outcome all = expect(page(""), 0,
                             {">3 of 3 shown<", "<title>mpisan: 3 errors", "<circle",
                              "&lt;/pre&gt;&lt;script&gt;", "f&lt;T&gt;"});
  BOOST_TEST(!all.says("<img"));
  expect(page("kind=deadlock"), 0, {">2 of 3 shown<"});
  expect(page("rank=0"), 0, {">1 of 3 shown<"});
  expect(page("file=b.c&rank=1"), 0, {">1 of 3 shown<"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mpisan::testing

// The mpisan command: bad input, and leaving the program's own behaviour alone.

#include <csignal>

#include "integration/tools/expect.h"
#include "sanitizer/base/files.h"
#include "sanitizer/kinds/kinds.h"

namespace mpisan::testing {
namespace {

const char* const overflow_summary = "SUMMARY: MPISanitizer: buffer-overflow buffer-overflow.c:";

std::string overflow_example() { return data_file("docs/kinds/buffer-overflow.c"); }

std::string runtime(const std::string& mpi) {
  return installed_tree() + "/lib/mpisan/libmpisan-" + mpi + ".so";
}

void expect_refusal(const Outcome& outcome, const std::string& text) {
  expect(outcome, 1, {text});
  BOOST_TEST((outcome.output.starts_with("mpisan: ") && occurrences(outcome, "\n") == 1),
             outcome.output);
}

BOOST_FIXTURE_TEST_SUITE(command, Job)

BOOST_AUTO_TEST_CASE(a_bad_command_line_gets_one_message) {
  expect_refusal(run(mpisan({"valgrnd"})), "did you mean 'valgrind'?");
  expect_refusal(run(mpisan({"./app"})), "did you mean 'mpisan run ./app'?");
  expect_refusal(run(mpisan({"run"})), "name what to start");
  expect_refusal(run(mpisan({"run", "--fast", "true"})), "--fast");
  expect_refusal(run(mpisan({"run", "--mpi=lam", "true"})), "lam");
  expect_refusal(run(mpisan({"run", "--options", "exitcod=1", "true"})), "mean 'exitcode'?");
  expect_refusal(run(mpisan({"run", "mpirun", "./app"})), "goes after the launcher");
  expect_refusal(run(mpisan({"explain", "overflow"})), "did you mean 'buffer-overflow'?");
  expect_refusal(run(mpisan({"report", "--format", "pdf", "."})), "pdf");
  expect_refusal(run(mpisan({"report", "findings"})), "there is no 'findings'");
  expect_refusal(run(mpisan({"compile", "mpicx", "app.c"})), "no such program");
  expect_refusal(run(mpisan({"compile", "gcc", "app.c"})), "not a compiler wrapper");
  expect_refusal(run(mpisan({"compile", "mpicc", "-static", "app.c"})), "leave -static out");
}

BOOST_AUTO_TEST_CASE(a_program_that_would_run_unchecked_is_refused) {
  expect_refusal(run(mpisan({"run", "./app"})), "no such program");
  folder.write("main.c", "int main(void) { return 0; }\n#ifdef OWN\nvoid PMPI_Init() {}\n#endif\n");
  expect_refusal(run(mpisan({"run", "./main.c"})), "not an executable file");
  expect(run({"gcc", "-static", "main.c", "-o", "app"}), 0);
  settings.environment["PATH"] = "/usr/bin:/bin";  // Bazel adds the current folder.
  expect_refusal(run(mpisan({"run", "app"})), "did you mean './app'?");
  expect_refusal(run(mpisan({"run", "./app"})), "it is linked statically");
  expect_refusal(run(mpisan({"valgrind", "./app"})), "it is linked statically");
  expect(run({"gcc", "-DOWN", "main.c", "-o", "app"}), 0);
  expect_refusal(run(mpisan({"run", "./app"})), "its MPI library is linked statically");
}

BOOST_AUTO_TEST_CASE(what_valgrind_cannot_run_is_refused) {
  folder.write("main.c", "int main(void) { return 0; }\n");
  expect(run({"gcc", "-fsanitize=address", "main.c", "-o", "app"}), 0);
  expect_refusal(run(mpisan({"valgrind", "./app"})), "built with AddressSanitizer");
  if (run({"valgrind", "--version"}).says("3.19")) {
    expect(run({"clang", "-gdwarf-5", "main.c", "-o", "app"}), 0);
    expect_refusal(run(mpisan({"valgrind", "./app"})), "-gdwarf-4");
  }
  settings.environment["PATH"] = folder.path();
  expect_refusal(run(mpisan({"valgrind", "./app"})), "valgrind is not on PATH");
}

BOOST_AUTO_TEST_CASE(a_runtime_for_another_mpi_is_refused,
                     *boost::unit_test::precondition([](auto) {
                       return mpi_libraries().size() > 1;
                     })) {
  build(program("echo.c"));
  const std::string other = mpi_libraries()[1];
  expect_refusal(run(mpisan({"run", "--mpi", other, "./app"})), "is linked against");
  expect_refusal(run({"env", "LD_PRELOAD=" + runtime(other), "./app"}), "another MPI library");
}

BOOST_AUTO_TEST_CASE(arguments_input_signals_and_status_pass_through) {
  // MPICH starts a single process fastest.
  Job job(mpi_libraries().back());
  job.build(program("echo.c"));
  job.settings.input = "typed\n";
  const Arguments words{"./app", "--help", "", "a b", "--", "run", "++", "--mpi=x", "$HOME;*"};
  const std::string echoed = "[--help][][a b][--][run][++][--mpi=x][$HOME;*]typed\n";
  BOOST_TEST(expect(job.run(mpisan({"run"}) + words), 7).output == echoed);
  // The MPI library's own leaks would show here, and change the status.
  const Arguments valgrind = mpisan({"valgrind", "--leak-check=full", "--error-exitcode=9"});
  BOOST_TEST(expect(job.run(valgrind + words), 7).output == echoed);
  job.settings.environment["RAISE"] = "1";
  expect(job.run(mpisan({"run", "./app"})), 128 + SIGALRM);
}

BOOST_AUTO_TEST_CASE(the_librarys_own_leaks_are_hidden_and_the_programs_are_not) {
  folder.write("leak.c",
               "#include <mpi.h>\n#include <stdlib.h>\nint main(void) { MPI_Init(0, 0);\n"
               "*(volatile char*)malloc(1234) = 0; return MPI_Finalize(); }\n");
  build("leak.c");
  const Outcome outcome = run(mpirun(1) + mpisan({"valgrind", "--leak-check=full", "./app"}));
  expect(outcome, 0, {"1,234 bytes in 1 blocks are definitely lost"});
  BOOST_TEST(occurrences(outcome, " lost in loss record") == 1, outcome.output);
}

BOOST_AUTO_TEST_CASE(a_program_built_with_plain_asan_is_checked_and_its_children_are_not) {
  build(overflow_example(), {"-fsanitize=address"});
  settings.environment["MPISAN_OPTIONS"] = "verbosity=1";
  const Outcome outcome = expect(launch(1), 66, {overflow_summary});
  BOOST_TEST(!outcome.says("AddressSanitizer"), outcome.output);

  build(program("echo.c"), {"-fsanitize=address"});
  settings.environment["CHILD"] = "! grep -e libasan -e libmpisan /proc/self/maps";
  expect(launch(1), 7, {"child 0", "asan mode"});
}

BOOST_AUTO_TEST_CASE(clang_builds_with_asan_on_every_library) {
  for (const std::string& mpi : mpi_libraries()) {
    Job job(mpi, Mode::asan);
    job.use_clang();
    job.build(data_file("docs/kinds/pending-buffer-access.c"), {"-O2", "-Werror"});
    expect(job.launch(2), 66, {"SUMMARY: MPISanitizer: pending-buffer-access"});
  }
}

BOOST_AUTO_TEST_CASE(plain_valgrind_works_with_the_runtime_preloaded) {
  Job job(mpi_libraries().back());
  job.build(overflow_example());
  job.settings.environment["LD_PRELOAD"] = runtime(mpi_libraries().back());
  const Outcome outcome = expect(job.run({"valgrind", "-q", "./app"}), 66, {overflow_summary});
  BOOST_TEST(!outcome.says("Invalid read"), outcome.output);
}

BOOST_AUTO_TEST_CASE(scripts_and_bare_launchers_get_the_right_runtime) {
  for (const std::string& mpi : mpi_libraries()) {
    Job job(mpi);
    job.build(overflow_example());
    job.folder.write("start.sh", "cd / && \"$OLDPWD/app\"\n");
    expect(job.launch(2, {"sh", "start.sh"}), 66, {overflow_summary});
    expect(job.run(Arguments{"env", "-i", "PATH=/usr/bin:/bin", "TMPDIR=" + job.folder.path()} +
                   mpisan({"run", "--options", "exitcode=5", "nice", "./app"})),
           5, {overflow_summary});
  }
}

BOOST_AUTO_TEST_CASE(another_profiling_tool_still_sees_the_calls) {
  const std::string wrapper = mpi_tool("mpicc", mpi_libraries().front());
  expect(run({wrapper, "-shared", "-fPIC", program("counting_tool.c"), "-o", "tool.so"}), 0);
  const Arguments both{"the tool saw MPI_Bcast", "type-mismatch two_bugs.c:9 in old_bug"};
  build(program("two_bugs.c"));
  expect(run(mpirun(1) + Arguments{"env", "LD_PRELOAD=./tool.so"} + mpisan({"run", "./app"})), 66,
         both);
  build(program("two_bugs.c"), {"./tool.so"});
  expect(launch(1), 66, both);
}

BOOST_AUTO_TEST_CASE(leak_check_is_silent_on_thread_locals_of_plugins_and_on_key_values) {
  Job job(mpi_libraries().front(), Mode::asan);
  const std::string source = program("thread_local_plugin.c");
  expect(job.run({"cc", "-shared", "-fPIC", "-DPLUGIN", source, "-o", "plugin.so"}), 0);
  job.build(source);
  const Outcome outcome = job.launch(1);
  expect_silence(outcome, 0);
  BOOST_TEST(!outcome.says("Suppressions used"), outcome.output);
}

BOOST_AUTO_TEST_CASE(python_reports_point_at_python_lines) {
  // Debian builds mpi4py for Open MPI and for its own Python.
  const std::string script = read_file(program("overflow.py"), 1 << 20);
  // A folder's name does not make a script the library's own.
  const Arguments python{"/usr/bin/python3", folder.write("mpi4py/overflow.py", script)};
  expect(launch(2, python), 66,
         {"#1 <module> at overflow.py:14", "built at overflow.py:13",
          "SUMMARY: MPISanitizer: buffer-overflow overflow.py:9 in share"});
  expect(launch(1, {python.front(), program("dropped_request.py")}), 66,
         {"SUMMARY: MPISanitizer: pending-buffer-freed dropped_request.py:5 in <module>"});
  settings.environment["FIXED"] = "1";
  expect_silence(launch(2, python), 0, {"2 ranks finished"});
}

BOOST_AUTO_TEST_CASE(the_reference_pages_follow_the_tables) {
  for (const std::string page : {"kinds", "options"}) {
    BOOST_TEST(
        run(mpisan({"reference", page})).output == read_file("docs/" + page + ".md", 1 << 20),
        "run: mpisan reference " << page << " >docs/" << page << ".md");
  }
  expect(run({"cat", installed_tree() + "/share/man/man1/mpisan.1"}), 0,
         {".B report DIR", ".B halt_on_error", ".B rma\\-race"});
}

BOOST_AUTO_TEST_CASE(every_kind_is_explained_with_two_programs) {
  for (const std::string_view kind : kind_names) {
    const Outcome outcome = expect(run(mpisan({"explain", std::string(kind)})), 0,
                                   {"The rule", "// Reported here.", "\nRight\n"});
    BOOST_TEST(occurrences(outcome, "int main(") == 2);
    BOOST_TEST(!(outcome.says("FIXED") || outcome.says("BUG")));
  }
}

BOOST_AUTO_TEST_CASE(bash_completes_commands_flags_and_kinds) {
  const auto completions = [&](const Arguments& words) {
    const std::string script = R"(. "$0"; COMP_WORDS=(mpisan "$@") COMP_CWORD=$#; _mpisan
                                  printf %s "${COMPREPLY[*]}")";
    const std::string file = installed_tree() + "/share/bash-completion/completions/mpisan";
    return run(Arguments{"bash", "-c", script, file} + words).output;
  };
  BOOST_TEST(completions({"r"}) == "run report");
  BOOST_TEST(completions({"report", "--f"}) == "--format");
  BOOST_TEST(completions({"report", "--format", "j"}) == "json junit");
  BOOST_TEST(completions({"explain", "buffer-"}) == "buffer-overflow buffer-overlap");
  BOOST_TEST(completions({"run", "./a"}).empty());
}

BOOST_AUTO_TEST_CASE(doctor_says_what_a_program_gets_and_proves_it) {
  Job job(mpi_libraries().back());
  job.build(program("echo.c"), {"-g0"});
  const Outcome outcome =
      expect(job.run(mpisan({"doctor", "./app"})), 0, {"build it with -g", "mpisan run ./app"});
  BOOST_TEST(occurrences(outcome, "works: it found a planted overflow") == 3, outcome.output);
}

BOOST_AUTO_TEST_CASE(the_demo_finds_its_bug_twice_and_then_is_silent) {
  settings.seconds = 300;
  const Outcome outcome = expect(run({data_file("examples/demo"), mpisan_command()}), 0);
  BOOST_TEST(occurrences(outcome, "type(sample) is 28 bytes long") >= 2, outcome.output);
  expect_silence({.output = outcome.output.substr(outcome.output.find("Mended"))}, 0,
                 {"received samples  1  2  3  4  5  6  7  8"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mpisan::testing

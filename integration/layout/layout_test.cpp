#include <boost/test/unit_test.hpp>

#include "integration/harness/job.h"

namespace mpisan::testing {
namespace {

std::string fixture(const std::string& name) {
  return data_file("integration/layout/fixtures/" + name);
}

Outcome layout(const Job& job, const Arguments& arguments) {
  return job.run(Arguments{mpisan_command(), "layout"} + arguments);
}

// The checked run proves that the datatype agrees with the type, and the program that all arrived.
void send_with_printed_code(const Job& job, const Outcome& printed, const std::string& source,
                            const Arguments& flags) {
  const std::size_t title = printed.output.find("The datatype of");
  BOOST_REQUIRE_MESSAGE(printed.succeeded() && title != std::string::npos, printed.output);
  job.folder.write("printed.h", printed.output.substr(printed.output.find('\n', title)));
  job.build(source, flags + Arguments{"-DSEND", "-I" + job.folder.path()});
  const Outcome sent = job.launch(2);
  BOOST_TEST((sent.succeeded() && !sent.says("MPISanitizer")), sent.output);
}

BOOST_AUTO_TEST_CASE(the_printed_c_code_sends_a_struct) {
  const Job job;
  job.build(fixture("bodies.c"));
  const Outcome printed = layout(job, {"app", "struct body"});
  BOOST_TEST(printed.says("struct body: 96 bytes, 3 of them padding"), printed.output);
  BOOST_TEST(printed.says("       5       3  (padding)"));
  BOOST_TEST(printed.says("offsetof(struct body, mass)"));
  BOOST_TEST(printed.says("'scratch' is left out"));
  send_with_printed_code(job, printed, fixture("bodies.c"), {"-Wall", "-Werror"});

  BOOST_TEST(layout(job, {"app", "point", "--language", "Fortran"}).says("types(1) = MPI_REAL"));
}

BOOST_AUTO_TEST_CASE(the_printed_fortran_code_sends_a_derived_type) {
  const Job job(mpi_libraries().back());
  job.build(fixture("samples.F90"));
  const Outcome printed = layout(job, {"./app", "TYPE(Sample)"});
  BOOST_TEST(printed.says("type(sample): 56 bytes, 4 of them padding"), printed.output);
  BOOST_TEST(printed.says("real(8), dimension(3)"));
  send_with_printed_code(job, printed, fixture("samples.F90"), {});
}

BOOST_AUTO_TEST_CASE(what_cannot_be_laid_out_gets_one_clear_message) {
  const Job job;
  const auto refuses = [&](const Arguments& arguments, const char* message) {
    const Outcome outcome = layout(job, arguments);
    BOOST_TEST((outcome.status == 1 && outcome.says(message)), outcome.output);
  };
  job.build(fixture("bodies.c"));
  refuses({"app", "bodi"}, "the nearest name is 'body'");
  refuses({"./missing", "body"}, "missing");
  refuses({fixture("bodies.c"), "body"}, "not a linked program");
  job.build(fixture("bodies.c"), {"-c"});
  refuses({"app", "body"}, "not a linked program");
  job.build(fixture("bodies.c"), {"-g0"});
  refuses({"app", "body"}, "build it with -g");
}

}  // namespace
}  // namespace mpisan::testing

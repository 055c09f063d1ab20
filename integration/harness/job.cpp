#include "integration/harness/job.h"

#include <fmt/core.h>

#include <filesystem>

#include "sanitizer/base/text.h"

namespace mpisan::testing {
namespace {

// Lets Open MPI run as root, with more ranks than cores, and on this machine alone.
Environment local_job(const std::string& folder) {
  return {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
          {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
          {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
          {"OMPI_MCA_hwloc_base_binding_policy", "none"},
          {"OMPI_MCA_mpi_yield_when_idle", "1"},
          {"OMPI_MCA_btl", "self,vader"},
          {"OMPI_MCA_pml", "ob1"},
          {"OMPI_MCA_oob_tcp_if_include", "lo"},
          // An aborted job otherwise takes two seconds more.
          {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
          // Jobs that start together race to make a shared session folder.
          {"TMPDIR", folder}};
}

std::string wrapper_for(std::string_view source) {
  if (source.ends_with(".c")) return "mpicc";
  return source.ends_with(".cpp") ? "mpicxx" : "mpif90";
}

}  // namespace

std::string name_of(Mode mode) {
  if (mode == Mode::asan) return "asan";
  return mode == Mode::run ? "run" : "valgrind";
}

const std::vector<std::string>& mpi_libraries() {
  static const auto names = split(MPISAN_MPI_LIBRARIES, ',');
  static const std::vector<std::string> libraries(names.begin(), names.end());
  return libraries;
}

std::string data_file(const std::string& path) { return std::filesystem::canonical(path); }

std::string installed_tree() {
  return std::filesystem::path(mpisan_command()).parent_path().parent_path();
}

std::string mpisan_command() { return data_file("packaging/tree/bin/mpisan"); }

std::string mpi_tool(const std::string& name, const std::string& mpi) {
  const std::filesystem::path named_wrapper = environment_variable("MPICC");
  if (named_wrapper.has_parent_path()) return named_wrapper.parent_path() / name;
  return find_program(name + "." + mpi).value_or(name);
}

Job::Job(std::string mpi, Mode mode) : mpi_(std::move(mpi)), mode_(mode) {
  settings = {.environment = local_job(folder.path()), .directory = folder.path(), .seconds = 120};
}

void Job::build(const std::string& source, const Arguments& flags) const {
  Arguments command =
      Arguments{mpi_tool(wrapper_for(source), mpi_), "-g", "-O0", source, "-o", "app"} + flags;
  if (mode_ == Mode::asan) command = Arguments{mpisan_command(), "compile"} + command;
  if (const Outcome outcome = run(command); !outcome.succeeded()) {
    throw std::runtime_error(fmt::format("{}\n{}", command_line(command), outcome.output));
  }
}

void Job::use_clang() {
  // Valgrind 3.19 cannot read Clang's DWARF 5.
  const std::string flags = mode_ == Mode::valgrind ? " -gdwarf-4" : "";
  for (const std::string family : {"OMPI", "MPICH"}) {
    settings.environment[family + "_CC"] = "clang" + flags;
    settings.environment[family + "_CXX"] = "clang++" + flags;
  }
}

Arguments Job::mpirun(int ranks) const {
  return {mpi_tool("mpirun", mpi_), "-n", std::to_string(ranks)};
}

Outcome Job::launch(int ranks, const Arguments& program) const {
  if (mode_ == Mode::asan) return run(mpirun(ranks) + program);
  return run(mpirun(ranks) + Arguments{mpisan_command(), name_of(mode_)} + program);
}

}  // namespace mpisan::testing

#pragma once

#include <string>
#include <vector>

#include "cli/process.h"

// Building and running real MPI jobs against the installed tree, as a user would.
namespace mpisan::testing {

enum class Mode { asan, run, valgrind };

std::string name_of(Mode mode);

// "openmpi" and "mpich", as far as they are installed.
const std::vector<std::string>& mpi_libraries();

// The absolute path of a file, given from the root of the workspace, that the test has as data.
std::string data_file(const std::string& path);

// PREFIX, and PREFIX/bin/mpisan.
std::string installed_tree();
std::string mpisan_command();

// That library's mpicc, mpicxx, mpif90 or mpirun: beside MPICC, if the build was given one.
std::string mpi_tool(const std::string& name, const std::string& mpi);

// A scratch folder in which to build one program and run it.
class Job {
 public:
  explicit Job(std::string mpi = mpi_libraries().front(), Mode mode = Mode::run);

  // For every command: add MPISAN_OPTIONS or standard input here.
  RunSettings settings;
  ScratchDirectory folder;

  // Builds ./app with -g, by the wrapper for the source's language. Throws if that fails.
  void build(const std::string& source, const Arguments& flags = {}) const;
  // Makes later builds use Clang.
  void use_clang();

  // Starts the program under mpirun in this job's mode.
  Outcome launch(int ranks, const Arguments& program = {"./app"}) const;
  Arguments mpirun(int ranks) const;
  Outcome run(const Arguments& command) const { return run_captured(command, settings); }

 private:
  std::string mpi_;
  Mode mode_;
};

}  // namespace mpisan::testing

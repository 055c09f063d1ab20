#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "sanitizer/base/site.h"

// Through mpi4py every MPI_Send has the same return address, and the user's code has none. So each
// line of Python that calls MPI gets a Site of its own: an address that is in no module.
namespace mpisan {

struct PythonLine {
  std::string file;
  std::string function;
  int number = 0;

  bool operator<(const PythonLine& other) const {
    return std::tie(number, function, file) < std::tie(other.number, other.function, other.file);
  }
};

// The calling thread's innermost Python lines, at most `most`, leaving out mpi4py's own and those
// of the import machinery. It takes the interpreter's lock. Empty if Python is not running.
std::vector<Site> python_stack(std::size_t most);
// The first of those, or none, without allocating.
Site python_site();

// Null for a site in machine code.
const PythonLine* python_line_at(Site site);

}  // namespace mpisan

#pragma once

#include <map>
#include <string>
#include <vector>

#include "integration/harness/job.h"

namespace mpisan::testing {

// A labelled MPI program. integration/README.md gives the format.
class Case {
 public:
  // Throws std::runtime_error if the header is incomplete.
  Case(std::string name, std::string path);

  const std::string& name() const { return name_; }
  // The words of a header line: none if there is no such line.
  Arguments words(const std::string& key) const;
  bool is_clean() const { return words("expect") == Arguments{"clean"}; }
  bool is_reported_in(Mode mode) const;

  Outcome build_and_run(const std::string& mpi, Mode mode, bool fixed,
                        const Arguments& more_flags) const;

  // What is wrong with this outcome of each twin, or "".
  std::string fault_of_buggy(const Outcome& outcome, Mode mode) const;
  std::string fault_of_correct(const Outcome& outcome) const;

 private:
  Arguments lines(const std::string& key) const;
  std::string fault_of_place(const Outcome& outcome) const;
  std::string fault_of_status(const Outcome& outcome) const;

  std::string name_;
  std::string path_;
  std::multimap<std::string, std::string> header_;
  std::vector<int> bug_lines_;
};

}  // namespace mpisan::testing

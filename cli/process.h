#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace mpisan {

using Arguments = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

Arguments operator+(Arguments first, const Arguments& second);

// As one would type it in a shell.
std::string command_line(const Arguments& command);

// The variable's value, or "".
std::string environment_variable(const char* name);

// The executable file that a shell would run for this name.
std::optional<std::string> find_program(const std::string& name);

// The same, or a std::runtime_error that says what is wrong with the name.
std::string require_program(const std::string& name);

// Becomes the command, so that input, signals and the exit status are its own. Throws if it cannot.
[[noreturn]] void exec_in_place(const Arguments& command, const Environment& additions = {});

struct RunSettings {
  Environment environment{};  // Added to ours.
  std::string directory{};
  std::string input{};
  int seconds = 300;
};

struct Outcome {
  int status = 0;  // As a shell gives it: 128 and the number for a signal, 127 if it did not start.
  bool timed_out = false;
  std::string output;  // Standard output and error together.

  bool succeeded() const { return status == 0 && !timed_out; }
  bool says(std::string_view text) const { return output.find(text) != std::string::npos; }
};

// Runs a command to its end, or ends it when its time is up.
Outcome run_captured(const Arguments& command, const RunSettings& settings = {});

// A new folder that goes, with all that is in it, when this object does.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ~ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;

  const std::string& path() const { return path_; }
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view text) const;

 private:
  std::string path_;
};

}  // namespace mpisan

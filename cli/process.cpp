#include "cli/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"

namespace mpisan {
namespace {

std::runtime_error failure_to(std::string_view action) {
  return std::runtime_error(fmt::format("cannot {}: {}", action, std::strerror(errno)));
}

bool is_executable_file(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         access(path.c_str(), X_OK) == 0;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("+,-./:=@_", letter) != nullptr;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

// A file and not a pipe: no one has to drain it, and a daemon that keeps it open delays no one.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text) : descriptor_(memfd_create("mpisan", MFD_CLOEXEC)) {
    if (descriptor_ < 0 || !write_whole(descriptor_, text)) throw failure_to("make a file");
    lseek(descriptor_, 0, SEEK_SET);
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  // Processes that share the file append, or they would overwrite one another.
  void become(int target) const {
    fcntl(descriptor_, F_SETFL, O_APPEND);
    dup2(descriptor_, target);
  }

  std::string text() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    text.resize(std::max<ssize_t>(pread(descriptor_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  int descriptor_;
};

std::optional<int> wait_for(pid_t child, int seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(seconds);
  for (useconds_t pause = 200; Clock::now() < deadline; pause = std::min(pause + 200, 10'000U)) {
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == child) {
      return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    usleep(pause);
  }
  return std::nullopt;
}

}  // namespace

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string command_line(const Arguments& command) {
  std::string line;
  for (const std::string& word : command) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_executable_file(name) ? std::optional(name) : std::nullopt;
  }
  const char* search_path = std::getenv("PATH");
  for (const auto folder : split(search_path == nullptr ? "/bin:/usr/bin" : search_path, ':')) {
    std::string path = fmt::format("{}/{}", folder.empty() ? "." : folder, name);
    if (is_executable_file(path)) return path;
  }
  return std::nullopt;
}

std::string require_program(const std::string& name) {
  if (const auto path = find_program(name)) return *path;
  if (is_executable_file(name)) {
    throw std::runtime_error(fmt::format("'{0}' is not on PATH; did you mean './{0}'?", name));
  }
  const bool exists = access(name.c_str(), F_OK) == 0;
  throw std::runtime_error(fmt::format("cannot run '{}': {}", name,
                                       exists ? "not an executable file" : "no such program"));
}

void exec_in_place(const Arguments& command, const Environment& additions) {
  for (const auto& [name, value] : additions) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words[0], words.data());
  throw failure_to(fmt::format("run '{}'", command[0]));
}

Outcome run_captured(const Arguments& command, const RunSettings& settings) {
  const MemoryFile input(settings.input);
  const MemoryFile output("");
  const pid_t child = fork();
  if (child < 0) throw failure_to("start a process");
  if (child == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    input.become(STDIN_FILENO);
    output.become(STDOUT_FILENO);
    output.become(STDERR_FILENO);
    try {
      if (!settings.directory.empty()) std::filesystem::current_path(settings.directory);
      exec_in_place(command, settings.environment);
    } catch (const std::exception& error) {
      write_whole(STDERR_FILENO, fmt::format("{}\n", error.what()));
      _exit(127);
    }
  }
  const std::optional<int> status = wait_for(child, settings.seconds);
  if (!status) {
    // A launcher gets the time to end its ranks, which have process groups of their own.
    constexpr int grace_seconds = 10;
    kill(-child, SIGTERM);
    if (!wait_for(child, grace_seconds)) {
      kill(-child, SIGKILL);
      wait_for(child, grace_seconds);
    }
  }
  return {status.value_or(128 + SIGTERM), !status, output.text()};
}

ScratchDirectory::ScratchDirectory()
    : path_(std::filesystem::temp_directory_path() / "mpisan-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw failure_to("make " + path_);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchDirectory::write(const std::string& name, std::string_view text) const {
  std::string file = path_ + "/" + name;
  std::filesystem::remove(file);
  if (!make_directories(file.substr(0, file.rfind('/'))) || !append_to_file(file, text)) {
    throw failure_to("write " + file);
  }
  return file;
}

}  // namespace mpisan

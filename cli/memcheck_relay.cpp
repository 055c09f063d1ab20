#include "cli/memcheck_relay.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "sanitizer/base/files.h"
#include "sanitizer/base/text.h"
#include "sanitizer/shadow/memcheck_log.h"

namespace mpisan {
namespace {

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A line without its "==PID==".
std::string_view body_of(std::string_view line) {
  const std::size_t end = line.starts_with("==") ? line.find("==", 2) : std::string_view::npos;
  return end == std::string_view::npos ? line : trimmed(line.substr(end + 2));
}

std::string_view word_after(std::string_view text, std::string_view lead) {
  text.remove_prefix(text.find(lead) + lead.size());
  return text.substr(0, text.find_first_of(" :\n"));
}

bool starts_invalid_access(std::string_view body) {
  return body.starts_with("Invalid read of size ") || body.starts_with("Invalid write of size ") ||
         (body.starts_with("Syscall param ") && body.ends_with("unaddressable byte(s)"));
}

bool is_noise(std::string_view body) {
  // UCX asks for huge pages, and does well without.
  return body == "WARNING: valgrind ignores shmget(shmflg) SHM_HUGETLB" ||
         // An abort ends the threads that are inside MPI, which we have muted.
         body == "WARNING: exiting thread has error reporting disabled." ||
         body == "WARNING: possibly as a result of some mistake in the use" ||
         body == "WARNING: of the VALGRIND_DISABLE_ERROR_REPORTING macros.";
}

std::string record_of(std::string_view paragraph) {
  const std::vector<std::string_view> lines = split(paragraph, '\n');
  std::string stack;
  for (const std::string_view line : lines) {
    const std::string_view body = body_of(line);
    if (body.starts_with("Address ")) break;
    if (body.starts_with("at 0x") || body.starts_with("by 0x"))
      stack += fmt::format(" {}", word_after(body, "0x"));
  }
  return fmt::format("{} {} {}{}\n", has(lines[0], "Invalid write") ? 'W' : 'R',
                     has(lines[0], "of size ") ? word_after(lines[0], "of size ") : "1",
                     word_after(paragraph, " Address 0x"), stack);
}

[[noreturn]] void relay(int socket) {
  // It ends when the program does, and must outlive the signals that the job is sent.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGPIPE})
    std::signal(signal, SIG_IGN);
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  MemcheckFilter filter;
  std::FILE* log = fdopen(socket, "r");
  char* line = nullptr;
  std::size_t capacity = 0;
  for (ssize_t length = 0; (length = getline(&line, &capacity, log)) > 0;) {
    filter.take({line, static_cast<std::size_t>(length)});
    write_whole(STDERR_FILENO, std::exchange(filter.for_user, {}));
    write_whole(socket, std::exchange(filter.for_runtime, {}));
  }
  filter.finish();
  write_whole(STDERR_FILENO, filter.for_user);
  _exit(0);
}

}  // namespace

void MemcheckFilter::take(std::string_view line) {
  if (line == memcheck_log::collect) return offer_next();
  if (!held_.empty() && (line == memcheck_log::reported || line == memcheck_log::not_lent)) {
    if (line == memcheck_log::not_lent) for_user += held_.front();
    held_.erase(held_.begin());
    return offer_next();
  }
  const std::string_view body = body_of(line);
  if (is_noise(body)) return;
  if (paragraph_.empty() && !starts_invalid_access(body)) {
    for_user += line;
    return;
  }
  paragraph_ += line;
  if (body.empty()) end_paragraph();
}

void MemcheckFilter::end_paragraph() {
  if (has(paragraph_, memcheck_log::block_mark) && has(paragraph_, " Address 0x")) {
    held_.push_back(paragraph_);
  } else {
    for_user += paragraph_;
  }
  paragraph_.clear();
}

void MemcheckFilter::offer_next() {
  for_runtime += held_.empty() ? "\n" : record_of(held_.front());
}

void MemcheckFilter::finish() {
  for (const std::string& paragraph : std::exchange(held_, {})) for_user += paragraph;
  for_user += std::exchange(paragraph_, {});
}

int start_memcheck_relay() {
  std::array<int, 2> ends{};
  const pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 ? fork() : -1;
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot relay memcheck's log");
  if (child == 0) {
    close(ends[0]);
    // A grandchild, so that the program's own wait() never meets it.
    if (fork() == 0) relay(ends[1]);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  close(ends[1]);
  return ends[0];
}

}  // namespace mpisan

#include "runtime/callbacks/crash.h"

#include <atomic>
#include <csetjmp>
#include <csignal>

#include "sanitizer/machine/machine.h"
#include "sanitizer/process/module.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

struct Attempt {
  std::array<Address, 2> vectors;
  sigjmp_buf resume;
  Crash* crash;
};

constinit thread_local Attempt* current_attempt = nullptr;

struct sigaction programs_segv;
struct sigaction programs_bus;

struct sigaction& programs_action(int signal) {
  return signal == SIGSEGV ? programs_segv : programs_bus;
}

bool follows_data(const Attempt& attempt, Address address, const ucontext_t& context) {
  constexpr std::uint64_t reach = 4096;
  return std::any_of(attempt.vectors.begin(), attempt.vectors.end(), [&](Address vector) {
    const std::optional<Address> word = peek_word(vector);
    const auto is_near = [&](Address value) {
      return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(*word) < reach;
    };
    if (!word) return false;
    // Small numbers are in some register anyway.
    if (static_cast<std::uint64_t>(*word) < reach) return is_near(address);
    const auto registers = machine::general_registers(context);
    return is_near(address) || std::any_of(registers.begin(), registers.end(), is_near);
  });
}

// Garbage collectors and shared-memory run times fault on purpose: in generated code, or on pages
// that they have protected.
void leave_if_crashed(int signal, const siginfo_t& info, const ucontext_t& context) {
  Attempt* attempt = current_attempt;
  const Frame frame = machine::interrupted_frame(context);
  if (attempt == nullptr || info.si_code <= 0 || this_thread.depth > 0 ||
      frame.stack_pointer > address_of(attempt) ||
      module_at(frame.site.return_address - 1) == nullptr ||
      was_reported(Kind::user_op_misuse, frame.site))
    return;
  const Address address = address_of(info.si_addr);
  const bool is_from_data = follows_data(*attempt, address, context);
  if (signal == SIGSEGV && info.si_code == SEGV_ACCERR && !is_from_data) return;
  {
    const OutsideProgram outside;
    attempt->crash = new Crash{signal, address, is_from_data, backtrace(frame)};
  }
  // A report needs more stack than a signal handler may have.
  siglongjmp(attempt->resume, 1);
}

void on_signal(int signal, siginfo_t* info, void* context) {
  leave_if_crashed(signal, *info, *static_cast<ucontext_t*>(context));
  const struct sigaction& next = programs_action(signal);
  if (next.sa_handler == SIG_DFL || next.sa_handler == SIG_IGN) {
    // A fault comes again by itself.
    sigaction(signal, &next, nullptr);
    if (info->si_code <= 0) raise(signal);
  } else if ((next.sa_flags & SA_SIGINFO) != 0) {
    next.sa_sigaction(signal, info, context);
  } else {
    next.sa_handler(signal);
  }
}

[[noreturn]] void crash_after_all(int signal) {
  sigset_t only{};
  sigaddset(&only, signal);
  sigaction(signal, &programs_action(signal), nullptr);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  std::abort();
}

class CurrentAttempt {
 public:
  explicit CurrentAttempt(Attempt& attempt) : outer_(std::exchange(current_attempt, &attempt)) {}
  ~CurrentAttempt() { current_attempt = outer_; }
  CurrentAttempt(const CurrentAttempt&) = delete;
  CurrentAttempt& operator=(const CurrentAttempt&) = delete;

 private:
  Attempt* outer_;
};

}  // namespace

void catch_crashes() {
  static constinit std::atomic<bool> is_installed{false};
  if (is_installed.exchange(true)) return;
  for (const int signal : {SIGSEGV, SIGBUS}) {
    sigaction(signal, nullptr, &programs_action(signal));
    // With the same mask and flags, the program's handler runs as it would have.
    struct sigaction ours = programs_action(signal);
    ours.sa_flags |= SA_SIGINFO;
    ours.sa_sigaction = on_signal;
    sigaction(signal, &ours, nullptr);
  }
}

void run_catching_crashes(FunctionRef<void()> code, Address first, Address second,
                          FunctionRef<void(const Crash&)> explain) {
  Attempt attempt;
  attempt.vectors = {first, second};
  const CurrentAttempt current(attempt);
  if (sigsetjmp(attempt.resume, 0) == 0) return code();
  current_attempt = nullptr;
  const OutsideProgram outside;
  explain(*attempt.crash);
  crash_after_all(attempt.crash->signal);
}

}  // namespace mpisan

#pragma once

#include <string>
#include <string_view>

#include "sanitizer/exchange/description.h"
#include "sanitizer/report/finding.h"

// Ranks that wait for each other: what each tells of itself, and the finding made of that.
namespace mpisan {

struct Waiter {
  enum class For : std::uint8_t { message, receive, collective, post, complete, nothing };

  int rank = 0;
  For what = For::nothing;
  int peer = 0;
  int other_peers = 0;  // Any of which would do as well.
  int tag = -1;         // Negative for any.
  Description call;
  Description request;  // The call that began what it waits for.
};

// A list of waiters in a form to send. It keeps the first that fit, and counts the rest.
class Waiters {
 public:
  static constexpr std::size_t most_bytes = 3600;

  Waiters() = default;
  explicit Waiters(const Waiter& waiter);
  Waiters(int count, std::string_view bytes) : count_(count), bytes_(bytes) {}

  void append(const Waiters& others);
  int count() const { return count_; }
  const std::string& bytes() const { return bytes_; }

 private:
  int count_ = 0;
  std::string bytes_;
};

// The first waiter is the rank that reports.
Finding deadlock(const Waiters& waiters);
Finding potential_deadlock(const Waiters& waiters);

}  // namespace mpisan

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

// Random one-sided programs on one window. They keep every rule but the one against races.
namespace mpisan::testing {

inline constexpr int ranks = 3;
inline constexpr int window_bytes = 64;

struct Step {
  enum class Kind : std::uint8_t {
    load,
    store,
    put,
    get,
    sum,
    max,
    atomic_get,
    // Of all ranks.
    fence,
    barrier,
    lock_all,
    unlock_all,
    // Of `rank`, with `peer`.
    message,
    lock_shared,
    lock_exclusive,
    unlock,
    flush,
    flush_local,
    // Of `rank`, with the ranks whose bits are set in `peer`.
    post,
    start,
    complete,
    wait,
  };

  Kind kind = Kind::barrier;
  int rank = 0;
  int peer = 0;

  // An access has `blocks` blocks of `length` elements, `stride` elements apart.
  int offset = 0;
  int element_size = 1;
  int length = 1;
  int stride = 1;
  int blocks = 1;

  bool is_access() const { return kind <= Kind::atomic_get; }
  bool is_local() const { return kind <= Kind::store; }
};

enum class Style : std::uint8_t { fence, lock, lock_all, post_start };

// Its steps are in an order in which they could run one by one, so it cannot deadlock.
struct Program {
  Style style = Style::fence;
  std::vector<Step> steps;
};

Program generate(unsigned seed);

// Runs the programs one after another. Step s of program p is on line `p * lines_each + s + 1`.
inline constexpr int lines_each = 200;
std::string to_c(const std::vector<Program>& programs);

// The steps that take part in a race, by vector clocks and a comparison of every two accesses.
std::set<int> racing_steps(const Program& program, bool with_local_accesses);

}  // namespace mpisan::testing

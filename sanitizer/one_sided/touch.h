#pragma once

#include <bit>
#include <cstdint>

#include "sanitizer/one_sided/contacts.h"
#include "sanitizer/typemap/typemap.h"

// What is done to a window's bytes, and the standard's rules for doing two things at once.
namespace mpisan {

enum class Action : std::uint8_t {
  load,
  store,
  change,       // A store that shows only in the bytes' values.
  buffer_read,  // An operation's origin or result buffer that lies in the origin's own window.
  buffer_write,
  get,
  put,
  atomic_get,  // With MPI_NO_OP.
  atomic_put,  // With MPI_REPLACE.
  accumulate,
};

enum class Epoch : std::uint8_t {
  none,
  fence,
  group,  // Post, start, complete and wait.
  shared_lock,
  exclusive_lock,
};

inline bool is_passive(Epoch epoch) { return epoch >= Epoch::shared_lock; }

// All that decides whether two accesses to the same byte are a race.
struct Manner {
  static constexpr std::uint8_t any_operation = 0;

  Action action = Action::load;
  Epoch epoch = Epoch::none;
  std::uint8_t operation = any_operation;  // Of an atomic update; the same number on each rank.
  Representation representation = Representation::bytes;
  std::uint8_t element_size = 1;
  Contact heard = Contact::none;       // In its phase, before it was issued.
  Contact told = Contact::impossible;  // In its phase, after it had completed.
  // The window's owner does this, and may have watched the window change beforehand.
  bool may_have_polled = false;

  bool is_local() const { return action <= Action::change; }
  bool is_operation() const { return action >= Action::get; }
  bool is_atomic() const { return action >= Action::atomic_get; }
  bool updates() const {
    return action != Action::load && action != Action::buffer_read && action != Action::get &&
           action != Action::atomic_get;
  }

  void set_element(const Primitive& element) {
    representation = element.representation;
    element_size = static_cast<std::uint8_t>(element.size);
  }

  std::uint64_t key() const { return std::bit_cast<std::uint64_t>(*this); }
};

// `repeats` pieces of a window, ascending and apart, by their offsets from its base.
struct Touch {
  Offset begin = 0;
  Offset length = 0;
  Offset stride = 0;
  Count repeats = 1;
  Manner manner{};
  Site site{};  // Portable while the touch travels.
  int origin = 0;
  int target = 0;
  // Among its rank's messages: the first for loads and stores, and the last for operations.
  std::uint64_t position = 0;

  Range piece(Count index) const { return Range::sized(begin + index * stride, length); }
  Range span() const { return {begin, piece(repeats - 1).end}; }

  bool is_like(const Touch& other) const {
    return site == other.site && manner.key() == other.manner.key();
  }
  // Takes in a single piece that follows on directly.
  bool append(const Touch& next) {
    if (repeats != 1 || next.repeats != 1 || next.begin != begin + length) return false;
    length += next.length;
    return true;
  }
};

enum class Clash : std::uint8_t {
  none,
  plain,       // One of them updates, and not both are atomic.
  elements,    // Atomic, but on elements of different types or boundaries.
  operations,  // Atomic, but with different operations.
};

// Under fences, the one order that messages can make is from a load or store to an operation.
inline bool may_lead_by_message(const Manner& manner) {
  return manner.action <= Action::store && manner.told == Contact::paired;
}
inline bool may_follow_by_message(const Manner& manner) {
  return manner.is_operation() && manner.epoch == Epoch::fence && manner.heard == Contact::paired;
}

// For overlapping pieces that start `distance` bytes apart. One rank has both pending at once.
Clash clash_at_origin(const Manner& first, const Manner& second, Offset distance);

// The same for two ranks' pieces in one phase. It is none if anything may have ordered them.
Clash clash_at_target(const Manner& first, const Manner& second, Offset distance);

}  // namespace mpisan

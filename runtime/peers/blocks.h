#pragma once

#include <map>
#include <vector>

#include "runtime/peers/collective.h"
#include "runtime/peers/context.h"
#include "runtime/peers/dictionary.h"

// The data of a collective, pair by pair.
namespace mpisan::peers {

struct CollectiveName {
  ContextId context;
  std::uint64_t position;

  auto operator<=>(const CollectiveName&) const = default;
};

// Hashes of all blocks sent, less those of all blocks received: zero over the ranks if they agree.
struct Balance {
  std::uint64_t amounts = 0;
  std::uint64_t signatures = 0;
  bool is_void = false;  // It leaves something out.

  Balance& operator+=(const Balance& other) {
    amounts += other.amounts;
    signatures += other.signatures;
    is_void = is_void || other.is_void;
    return *this;
  }
  bool is_off() const { return !is_void && (amounts != 0 || signatures != 0); }
};

Balance balance_of(const Collective& collective, int own_index);

// Sent to each receiver once the balance is known to be off.
struct BlockSent {
  static constexpr Topic topic = Topic::block;
  CollectiveName name;
  int sender;  // Within the communicator.
  Count count;
  Word call;
};

struct UndefinedInBlock {
  static constexpr Topic topic = Topic::undefined_in_block;
  CollectiveName name;
  int sender;
  Word call;
};

// Reports it if the other party's block does not agree with this rank's.
void compare_blocks(const Origin& origin, const Region& own, const Party& other);

// One rank's blocks, kept past its call, and what it has heard of the others'.
class Blocks {
 public:
  void keep(Collective& collective);

  void send_undefined(const Context& context, CollectiveName name, const Origin& origin) const;
  void hear_undefined(int from, const UndefinedInBlock& note, std::string_view tail);
  void restore_undefined(const Origin& origin) const;

  // Starts comparing pair by pair.
  void send_each(const Context& context, CollectiveName name, const Origin& origin);
  void hear(int from, const BlockSent& note, const Origin& origin);
  bool awaits_some() const { return unheard_ > 0; }

 private:
  struct Heard {
    int from;
    BlockSent note;
    DescriptionPtr call;
  };

  std::optional<Region> only_block_from(int sender) const;
  void compare_heard(const Origin& origin);

  Side sends_;
  Side receives_;
  std::vector<TypemapPtr> typemaps_;
  std::vector<Heard> heard_;
  int unheard_ = 0;
  std::map<int, UndefinedMessage> undefined_;
};

}  // namespace mpisan::peers

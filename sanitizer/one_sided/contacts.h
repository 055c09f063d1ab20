#pragma once

#include <array>
#include <atomic>
#include <compare>
#include <cstdint>
#include <vector>

#include "sanitizer/base/lock.h"

// Whether one rank's access can have been ordered before another's, without clocks that travel.
// Any such order starts with the first rank telling somebody after its access has completed, and
// ends with the second hearing from somebody before it issues its own. So each rank only counts
// its own contacts, and a race is reported where one of the two ends is missing both ways round.
namespace mpisan {

enum class Contact : std::int8_t {
  // The access had begun before the phase, or is still pending at its end.
  impossible = -1,
  none = 0,
  // It carries order only to or from a contact of the other rank's, as a send does to a receive.
  paired = 1,
  // The other rank need do nothing that we see: it may poll a flag, or be granted a shared lock.
  unpaired = 2,
};

inline bool may_order(Contact told, Contact heard) {
  return static_cast<int>(told) + static_cast<int>(heard) >= 2;
}

// A moment in this process, as the numbers of its contacts so far.
struct Moment {
  struct Counts {
    std::uint64_t paired = 0;
    std::uint64_t unpaired = 0;

    Contact since(const Counts& start) const {
      if (unpaired != start.unpaired) return Contact::unpaired;
      return paired != start.paired ? Contact::paired : Contact::none;
    }
  };
  Counts told;
  Counts heard;
  std::uint64_t position = 0;  // How many message ends it has noted.
};

// A contact whose other side is known: the sending or the receiving of a blocking message.
struct MessageEnd {
  struct Stream {
    std::uint64_t context = 0;
    int tag = 0;
    int sender = 0;  // In the world.
    int receiver = 0;

    auto operator<=>(const Stream&) const = default;
  };

  Stream stream{};
  bool is_send = false;
  int rank = 0;  // Who noted it, in the window.
  std::uint64_t position = 0;

  auto operator<=>(const MessageEnd&) const = default;
};

class Contacts {
 public:
  // Called before the program can tell or learn anything.
  std::atomic<void (*)(bool is_hearing)> before_contact{nullptr};

  void tell(Contact contact) {
    announce(false);
    told_.add(contact);
  }
  void hear(Contact contact) {
    announce(true);
    heard_.add(contact);
  }
  // For any call that may communicate, in either direction.
  void exchange() {
    hear(Contact::paired);
    told_.add(Contact::paired);
  }

  // Threads make their contacts in no one order.
  bool takes_notes() const { return takes_notes_ && !program_has_threads; }
  void start_taking_notes() { takes_notes_ = true; }
  // Explains one exchange().
  void note(MessageEnd end) {
    end.position = noted_++;
    latest_[end.position % latest_.size()] = end;
  }

  // Whether the notes explain every contact between the two moments, and are still kept.
  bool are_all_noted(const Moment& start, const Moment& end) const {
    const std::uint64_t ends = end.position - start.position;
    const auto is_explained = [&](const Moment::Counts& before, const Moment::Counts& after) {
      return after.paired - before.paired == ends && after.unpaired == before.unpaired;
    };
    return noted_ - start.position <= latest_.size() && is_explained(start.told, end.told) &&
           is_explained(start.heard, end.heard);
  }
  std::vector<MessageEnd> notes(const Moment& start, const Moment& end, int rank) const {
    std::vector<MessageEnd> ends;
    for (std::uint64_t position = start.position; position < end.position; ++position)
      ends.emplace_back(latest_[position % latest_.size()]).rank = rank;
    return ends;
  }

  std::uint64_t position() const { return noted_; }
  Moment now() const { return {told_.read(), heard_.read(), noted_}; }
  Contact heard_since(const Moment& start) const { return heard_.read().since(start.heard); }

 private:
  class Counters {
   public:
    void add(Contact contact) {
      if (contact == Contact::none) return;
      auto& counter = contact == Contact::paired ? paired_ : unpaired_;
      if (program_has_threads.load(std::memory_order_relaxed)) {
        ++counter;
      } else {
        counter.store(counter.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
      }
    }
    Moment::Counts read() const { return {paired_, unpaired_}; }

   private:
    std::atomic<std::uint64_t> paired_{0};
    std::atomic<std::uint64_t> unpaired_{0};
  };

  void announce(bool is_hearing) const {
    if (const auto hook = before_contact.load(std::memory_order_relaxed)) hook(is_hearing);
  }

  Counters told_;
  Counters heard_;
  std::atomic<bool> takes_notes_{false};
  std::uint64_t noted_ = 0;
  std::array<MessageEnd, 64> latest_{};
};

inline constinit Contacts contacts;

}  // namespace mpisan

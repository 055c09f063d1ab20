#pragma once

#include <atomic>
#include <cstdint>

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

  Moment now() const { return {told_.read(), heard_.read()}; }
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
};

inline constinit Contacts contacts;

}  // namespace mpisan

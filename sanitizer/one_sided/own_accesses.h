#pragma once

#include <memory>
#include <vector>

#include "sanitizer/one_sided/touch_log.h"
#include "sanitizer/shadow/shadow.h"
#include "sanitizer/transfer/transfer.h"

namespace mpisan {

// A rank's own loads and stores of one window's memory, as far as the shadow back end sees them.
// Watching is slow, so the process has an allowance of accesses, which each phase tops up.
// Thread-safe.
class OwnAccesses {
 public:
  OwnAccesses(const Origin& window, int rank, Address base);
  ~OwnAccesses() { stop(); }
  OwnAccesses(const OwnAccesses&) = delete;
  OwnAccesses& operator=(const OwnAccesses&) = delete;

  // `bytes` lie in `object`, which is empty if it is not known.
  void add_memory(Range bytes, Range object);
  void remove_memory(Address begin);

  // For good.
  void stop();

  // `is_exposed`: a fence or a post has opened the window to others.
  void begin_phase(const Moment& start, bool is_exposed);
  // Appends the phase's accesses to `out`.
  void end_phase(const Moment& end, std::vector<Touch>& out);

  // The rank's lock on its own window, from now on.
  void set_epoch(Epoch epoch);

  // What the rank has pending at its own window from now on, which it must not touch meanwhile.
  void set_pending(std::span<const Touch> updates, std::span<const Touch> fetches);

  // A store since the last time that this was asked, if one was seen.
  Site take_store();

 private:
  struct Part {
    Range bytes;
    Range object;
    bool is_watched = false;
    std::unique_ptr<TagRecord> watch{};
    std::vector<std::byte> values{};  // At the start of the phase, where not every store is seen.
  };

  static bool on_access(const TaggedAccess& access, Site site);
  // Gives the pending access that it races with, if any.
  std::optional<Touch> record(Touch& touch);
  void start_watching(Part& part) const;
  static void stop_watching(Part& part);
  void add_changes(const Part& part);

  Origin window_;
  int rank_;
  Address base_;
  std::vector<Part> parts_;
  CompletedTouches log_;
  std::vector<Touch> pending_;
  Moment start_;
  Site store_;
  Epoch epoch_ = Epoch::none;
  bool is_exposed_ = false;
  bool has_loaded_ = false;
};

}  // namespace mpisan

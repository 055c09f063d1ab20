#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/memory_object.h"
#include "sanitizer/base/thread_state.h"
#include "sanitizer/memory/place.h"
#include "sanitizer/typemap/typemap.h"

namespace mpisan {

// A load or store that met a tag.
struct TaggedAccess {
  Range bytes;
  std::optional<Access> access;  // Empty inside a C library function that does not say.
};

// Says whether it has reported the access.
using AccessJudge = FunctionRef<bool(const TaggedAccess&, const std::vector<Site>& stack)>;

// What a back end must keep from tag() to untag().
struct TagRecord {
  virtual ~TagRecord() = default;
};

// Which of the program's accesses to watched memory a back end sees.
enum class Watching : std::uint8_t { never, first_at_each_site, always };

// Shadow memory. This base class is the back end of run mode, which has none: it knows objects
// from the heap index alone, and sees no access. The others add to that what their tool knows.
class Shadow {
 public:
  virtual std::string_view mode() const { return "run"; }

  bool has_memory() const { return has_memory_; }

  // Bounds.

  // Whether the tool has replaced malloc, and keeps freed blocks out of use by itself.
  virtual bool owns_allocator() const { return false; }
  // Whether it also tells the heap index of each block, so that our interposer must not.
  virtual bool feeds_heap_index() const { return false; }

  // Whether `span`, which lies within `place`, is free of faults. O(1) once it has been.
  virtual bool is_clean(Range /*span*/, const Place& /*place*/) { return true; }
  // `bytes` must be mapped.
  virtual std::optional<Fault> first_fault(Range /*bytes*/) { return std::nullopt; }
  // The object that holds `address`, or whose redzone does. Slow.
  virtual std::optional<MemoryObject> object_near(Address /*address*/) { return std::nullopt; }
  // Whether the tool has moved stack variables to this mapped address.
  virtual bool is_fake_stack(Address /*address*/) { return false; }

  // Loans. Calls to tag() and untag() are serialised by the caller.

  // Makes the accesses that a pending `access` by the library forbids trip, and maybe others.
  // `object` is the heap block or segment that holds the region, or else the region's span.
  virtual std::unique_ptr<TagRecord> tag(const Region& /*region*/, Access /*access*/,
                                         Range /*object*/) {
    return nullptr;
  }
  // Leaves the shadow as it would have been without the tag. `is_live` says that the memory is
  // still the object that was tagged.
  virtual void untag(const Region& /*region*/, Access /*access*/, TagRecord* /*record*/,
                     bool /*is_live*/) {}
  // Hands over the accesses that the tool has only logged.
  virtual void collect_accesses(AccessJudge /*judge*/) {}

  // Runs `code`. Its invalid accesses within `zones` go to `judge`, and the tool reports only those
  // that the judge does not.
  virtual void divert_faults(std::span<const Range> /*zones*/, FunctionRef<void()> code,
                             AccessJudge /*judge*/) {
    code();
  }

  // Watching: loads and stores are legal, but are handed over like those that meet a tag. These
  // calls are serialised with tag() and untag().

  virtual Watching watching() const { return Watching::never; }
  virtual Offset most_bytes_watched() const { return 0; }
  // `bytes` lie in `object`, which is empty if it is not known.
  virtual std::unique_ptr<TagRecord> watch(Range /*bytes*/, Range /*object*/) { return nullptr; }
  virtual void unwatch(Range /*bytes*/, TagRecord* /*record*/) {}

  // Definedness.

  bool tracks_definedness() const { return tracks_definedness_; }
  virtual bool is_defined(const Region& /*region*/) { return true; }
  virtual std::optional<Address> first_undefined(Range /*bytes*/) { return std::nullopt; }
  // Marks the first `size` bytes of the region's data, in packing order.
  virtual void define(const Region& /*region*/, Offset /*size*/) {}
  // Stores, for each byte, which of its bits are undefined. False if that cannot be told.
  virtual bool read_undefined_bits(Range /*bytes*/, std::uint8_t* /*bits*/) { return false; }
  // Makes these bits of each byte undefined, and its others defined.
  virtual void undefine(Range /*bytes*/, std::uint8_t /*bits*/) {}

  // The tool's own reports.

  virtual unsigned count_own_errors() { return 0; }
  // Between these, what this thread does and allocates is not the user's finding.
  virtual void mute() {}
  virtual void unmute() {}
  // mpisan has explained a bad buffer, which the tool need not do again from inside the library.
  virtual void excuse_library() {}
  // The process is about to end without its remaining exit handlers.
  virtual void before_exit() {}

 protected:
  constexpr Shadow() = default;
  explicit constexpr Shadow(bool tracks_definedness)
      : has_memory_(true), tracks_definedness_(tracks_definedness) {}
  ~Shadow() = default;

 private:
  // Asked several times in each call, so not virtual.
  bool has_memory_ = false;
  bool tracks_definedness_ = false;
};

// Hands an access that tripped a tag to the loans, for back ends that see it as it happens.
inline void (*on_tagged_access)(const TaggedAccess& access, const Frame& frame) = nullptr;

namespace detail {
inline constinit class final : public Shadow {
} no_shadow;
inline constinit Shadow* active_shadow = &no_shadow;
}  // namespace detail

inline Shadow& shadow() { return *detail::active_shadow; }

// Marks a scope as mpisan's or the MPI library's doing, not the program's.
class OutsideProgram {
 public:
  OutsideProgram() {
    if (this_thread.depth++ == 0) shadow().mute();
  }
  ~OutsideProgram() {
    if (--this_thread.depth == 0) shadow().unmute();
  }
  OutsideProgram(const OutsideProgram&) = delete;
  OutsideProgram& operator=(const OutsideProgram&) = delete;
};

// The reverse, for a callback that the library makes into the program.
class BackInProgram {
 public:
  BackInProgram() : depth_(std::exchange(this_thread.depth, 0)) {
    if (depth_ > 0) shadow().unmute();
  }
  ~BackInProgram() {
    if (depth_ > 0) shadow().mute();
    this_thread.depth = depth_;
  }
  BackInProgram(const BackInProgram&) = delete;
  BackInProgram& operator=(const BackInProgram&) = delete;

 private:
  int depth_;
};

}  // namespace mpisan

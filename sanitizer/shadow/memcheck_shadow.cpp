// The back end of valgrind mode, through memcheck's client requests.

#include <sys/socket.h>
#include <valgrind/memcheck.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "sanitizer/base/lock.h"
#include "sanitizer/heap/freed_blocks.h"
#include "sanitizer/shadow/backends.h"
#include "sanitizer/shadow/memcheck_definedness.h"
#include "sanitizer/shadow/memcheck_label.h"
#include "sanitizer/shadow/memcheck_log.h"
#include "sanitizer/shadow/memcheck_watches.h"
#include "sanitizer/transfer/transfer.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

// The runtime's end of the exchange in memcheck_log.h.
class Relay {
 public:
  void connect() {
    if (const char* number = std::getenv(memcheck_log::socket_variable))
      socket_ = std::atoi(number);
  }

  bool is_connected() const { return socket_ >= 0; }

  void collect(AccessJudge judge) {
    const unsigned errors = VALGRIND_COUNT_ERRORS;
    if (socket_ < 0 || errors == errors_seen_) return;
    const Guard guard(lock_);
    errors_seen_ = errors;
    say(memcheck_log::collect);
    for (std::string line = hear(); !line.empty(); line = hear()) {
      char* rest = line.data() + 1;
      const Offset size = std::strtoll(rest, &rest, 10);
      const Address address = std::strtoll(rest, &rest, 16);
      std::vector<Site> stack;
      // memcheck points into each instruction, where a site points after it.
      while (const Address pc = std::strtoll(rest, &rest, 16)) stack.push_back({pc + 1});
      const Access access = line[0] == 'W' ? Access::write : Access::read;
      say(judge({Range::sized(address, size), access}, stack) ? memcheck_log::reported
                                                              : memcheck_log::not_lent);
    }
  }

 private:
  void say(std::string_view line) const { send(socket_, line.data(), line.size(), MSG_NOSIGNAL); }

  std::string hear() const {
    std::string line;
    for (char next = 0;;) {
      const ssize_t got = recv(socket_, &next, 1, 0);
      if (got < 0 && errno == EINTR) continue;
      if (got != 1 || next == '\n') return line;
      line += next;
    }
  }

  int socket_ = -1;
  std::atomic<unsigned> errors_seen_{0};
  Lock lock_;
};

using memcheck::Label;

struct ReceiveTag final : TagRecord {
  explicit ReceiveTag(const Region& region) : validity(region) {}

  memcheck::SavedValidity validity;
  std::shared_ptr<Label> label;
};

// This thread has collected since it last ran the program's code.
constinit thread_local bool has_collected = false;

class MemcheckShadow final : public Shadow {
 public:
  constexpr MemcheckShadow() : Shadow(/*tracks_definedness=*/true) {}

  std::string_view mode() const override { return "valgrind"; }
  bool owns_allocator() const override { return true; }

  bool is_clean(Range span, const Place& place) override {
    return place.storage != Storage::mapped || !first_fault(span);
  }

  std::optional<Fault> first_fault(Range bytes) override {
    // Bytes of live objects are inaccessible only by our own tags.
    if (heap::find(bytes.begin)) return std::nullopt;
    bytes.begin = watches_.skip(bytes.begin);
    if (bytes.empty()) return std::nullopt;
    const auto bad =
        static_cast<Address>(VALGRIND_CHECK_MEM_IS_ADDRESSABLE(bytes.begin, bytes.size()));
    if (bad == 0) return std::nullopt;
    if (watches_.skip(bad) != bad) return first_fault({bad, bytes.end});
    if (const auto freed = heap::find_freed(bad)) {
      return Fault{bad, Fault::Cause::freed, freed->allocated_at, freed->freed_at};
    }
    const auto place = place_of(bad, address_of(__builtin_frame_address(0)));
    if (place && place->storage != Storage::mapped) return std::nullopt;
    const bool follows_block = bad != bytes.begin || heap::find(bad - 1);
    return Fault{bad, follows_block ? Fault::Cause::outside_object : Fault::Cause::freed};
  }

  // Only receives: memcheck cannot forbid stores and allow loads.
  std::unique_ptr<TagRecord> tag(const Region& region, Access access, Range object) override {
    if (access == Access::read) return nullptr;
    auto record = std::make_unique<ReceiveTag>(region);
    for_each_piece(
        region, [](Range piece) { (void)VALGRIND_MAKE_MEM_NOACCESS(piece.begin, piece.size()); });
    // A label costs a stack trace, so receives into one object share theirs.
    record->label = latest_label_->lock();
    if (record->label == nullptr || record->label->bytes() != object) {
      record->label = Label::may_add() ? std::make_shared<Label>(object, "receive") : nullptr;
      *latest_label_ = record->label;
    }
    return record;
  }

  void untag(const Region& region, Access /*access*/, TagRecord* record, bool is_live) override {
    auto* tag = static_cast<ReceiveTag*>(record);
    if (tag == nullptr) return;
    if (is_live) tag->validity.restore(region);
    tag->label.reset();
  }

  void collect_accesses(AccessJudge judge) override {
    if (!has_collected || program_has_threads) relay_.collect(judge);
    has_collected = this_thread.depth > 0;
  }

  void divert_faults(std::span<const Range> zones, FunctionRef<void()> code,
                     AccessJudge judge) override {
    if (zones.empty()) {
      code();
      return relay_.collect(judge);
    }
    const Label label(zones[0], "a reduction");
    divert_faults(zones.subspan(1), code, judge);
  }

  Watching watching() const override { return Watching::first_at_each_site; }
  Offset most_bytes_watched() const override { return Offset{1} << 16; }

  std::unique_ptr<TagRecord> watch(Range bytes, Range object) override {
    return may_watch_ ? watches_.add(bytes, object) : nullptr;
  }
  void unwatch(Range /*bytes*/, TagRecord* record) override {
    if (record != nullptr) watches_.remove(*record);
  }

  bool is_defined(const Region& region) override { return memcheck::is_defined(region); }
  std::optional<Address> first_undefined(Range bytes) override {
    return memcheck::first_undefined(bytes);
  }
  void define(const Region& region, Offset size) override { memcheck::define(region, size); }
  bool read_undefined_bits(Range bytes, std::uint8_t* bits) override {
    return VALGRIND_GET_VBITS(bytes.begin, bits, bytes.size()) == 1;
  }
  void undefine(Range bytes, std::uint8_t bits) override {
    // This request, unlike the next, leaves a trail for --track-origins.
    (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes.begin, bytes.size());
    for (Address byte = bytes.begin; bits != UINT8_MAX && byte < bytes.end; ++byte)
      (void)VALGRIND_SET_VBITS(byte, &bits, 1);
  }

  unsigned count_own_errors() override { return VALGRIND_COUNT_ERRORS; }
  void mute() override { VALGRIND_DISABLE_ERROR_REPORTING; }
  void unmute() override {
    has_collected = false;
    VALGRIND_ENABLE_ERROR_REPORTING;
  }

  void connect() {
    latest_label_ = new std::weak_ptr<Label>;
    relay_.connect();
    may_watch_ = relay_.is_connected() && std::getenv(memcheck_log::counted_variable) == nullptr;
  }

 private:
  std::weak_ptr<Label>* latest_label_ = nullptr;
  Relay relay_;
  bool may_watch_ = false;
  memcheck::Watches watches_;
};

}  // namespace

Shadow* start_memcheck_shadow() {
  // Other Valgrind tools leave this request unanswered.
  char probe = 0;
  char bits = 0;
  if (VALGRIND_GET_VBITS(&probe, &bits, 1) != 1) return nullptr;
  static constinit MemcheckShadow backend;
  backend.connect();
  return &backend;
}

}  // namespace mpisan

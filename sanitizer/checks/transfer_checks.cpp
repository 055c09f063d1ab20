#include "sanitizer/checks/transfer_checks.h"

#include <algorithm>
#include <array>

#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/checks/bounds.h"
#include "sanitizer/checks/definedness.h"
#include "sanitizer/checks/describe.h"
#include "sanitizer/checks/precedents.h"
#include "sanitizer/declared/declared_check.h"
#include "sanitizer/declared/screen.h"
#include "sanitizer/extent/extent_check.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/loans/loans.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/transfer/plain_types.h"
#include "sanitizer/typemap/overlap.h"

namespace mpisan {
namespace {

using Role = Transfer::Role;

bool is_new(Kind kind, const Caller& caller) { return !was_reported(kind, caller.frame.site); }

template <class Fact>
[[gnu::cold, gnu::noinline]] void report_fact(const Fact& fact, const Transfer& transfer,
                                              const Caller& caller) {
  report(describe(fact, transfer, caller), backtrace(caller.frame));
}

bool is_known(const Place& place, Range span) {
  return !place.may_be_device &&
         (place.storage != Storage::mapped || shadow().is_fake_stack(span.begin));
}

// For a transfer that leads through several objects: whether each part has a sound place.
std::optional<Placement> place_parts(const Transfer& transfer, const Caller& caller) {
  std::optional<Placement> placement = Placement{.kind = Placement::Kind::scattered};
  for_each_explicit_part(transfer.region, [&](const Part& part) {
    const auto place = sound_place(part.span, transfer.access, caller);
    if (!place && part.can_split) return Verdict::split;
    if (!place) placement.reset();
    if (place && !is_known(*place, part.span)) {
      placement->kind = place->may_be_device ? Placement::Kind::unsound : Placement::Kind::foreign;
    }
    return place && !place->may_be_device ? Verdict::accept : Verdict::stop;
  });
  return placement;
}

// The exact verdict takes the debug information, so a loop asks for it once.
class JudgedTransfers {
 public:
  bool contains(const Transfer& transfer, const Caller& caller) {
    const std::uint64_t key = key_of(transfer, caller);
    return keys_[spread(key, bits)] == key;
  }
  void add(const Transfer& transfer, const Caller& caller) {
    const std::uint64_t key = key_of(transfer, caller);
    keys_[spread(key, bits)] = key;
  }

 private:
  static std::uint64_t key_of(const Transfer& transfer, const Caller& caller) {
    return fingerprint(transfer.region.type->id, transfer.region.origin, transfer.region.count,
                       caller.frame.site.return_address);
  }
  static constexpr int bits = 6;
  std::array<std::uint64_t, 1 << bits> keys_{};
};

// Each exact verdict of guilt rereads the address space or the source, so a site gets only so many.
constexpr int most_convictions = 100;

std::atomic<int>& convictions_at(Site site, Kind kind) {
  static constinit GrowOnlyMap<std::atomic<int>> counts;
  return counts.find_or_add(fingerprint(site.return_address, kind),
                            [] { return std::atomic<int>{0}; });
}

// Empty if the transfer is at fault.
[[gnu::noinline]] std::optional<Placement> check_bounds_exactly(const Transfer& transfer,
                                                                const Caller& caller) {
  static constinit thread_local JudgedTransfers acquittals;
  if (!is_new(Kind::buffer_overflow, caller) && !is_new(Kind::invalid_buffer, caller)) {
    return std::nullopt;
  }
  const auto placement = span_of(transfer.region) ? place_parts(transfer, caller) : std::nullopt;
  if (placement && acquittals.contains(transfer, caller)) return placement;
  std::atomic<int>& convictions = convictions_at(caller.frame.site, Kind::buffer_overflow);
  if (convictions >= most_convictions) return std::nullopt;
  const std::optional<BoundsFault> fault = find_bounds_fault(transfer, caller);
  if (!fault) {
    acquittals.add(transfer, caller);
    return placement.value_or(Placement{.kind = Placement::Kind::foreign});
  }
  ++convictions;
  shadow().excuse_library();
  const Kind kind =
      fault->object || fault->span.empty() ? Kind::buffer_overflow : Kind::invalid_buffer;
  if (is_new(kind, caller)) report_fact(*fault, transfer, caller);
  return std::nullopt;
}

bool is_at_home(const Transfer& transfer, const Place& place) {
  if (!transfer.is_displaced()) return true;
  // The heap's mapping holds the buffer's block, and the free space around it too.
  return place.bytes.contains(transfer.buffer) &&
         (place.storage != Storage::mapped || !heap::find(transfer.buffer));
}

void settle_in(Transfer& transfer, Range span, const Place& place, Placement::Kind kind) {
  transfer.placement = {kind, place.storage, span, place.bytes};
}

// The shadow may have changed since: a block of statements can end within one frame.
[[gnu::noinline]] bool is_clean_in_shadow(Range span, const Precedent& precedent) {
  return shadow().is_clean(span, precedent.place());
}

bool is_clean(Range span, const Precedent& precedent) {
  return !shadow().has_memory() || is_clean_in_shadow(span, precedent);
}

bool follows_precedent(Transfer& transfer, const Caller& caller) {
  const std::uint64_t key = Precedent::key_of(transfer, caller);
  const Precedent& precedent = Precedent::of(key, transfer.region.origin);
  const std::optional<Range> span = span_of(transfer.region);
  if (!span || !precedent.covers(key, *span, transfer.region.count)) return false;
  const Place place = precedent.place();
  if (!is_at_home(transfer, place) || !is_clean(*span, precedent)) return false;
  settle_in(transfer, *span, place, Placement::Kind::single);
  return true;
}

// Whether the transfer is in memory that may be looked at.
bool place_exactly(Transfer& transfer, const Caller& caller) {
  transfer.placement = check_bounds_exactly(transfer, caller).value_or(Placement{});
  if (transfer.placement.kind == Placement::Kind::unsound) return false;
  transfer.placement.span = *span_of(transfer.region);
  return true;
}

bool place_afresh(Transfer& transfer, const Caller& caller) {
  transfer.placement = {};
  const std::optional<Range> span = span_of(transfer.region);
  const auto place = span ? sound_place(*span, transfer.access, caller) : std::nullopt;
  if (place && place->may_be_device) {
    return heap::find(transfer.buffer) && place_exactly(transfer, caller);
  }
  // A displacement that leads to just the bytes of a heap block is a difference of pointers.
  if (transfer.is_displaced() && span && heap::find(span->begin) == span)
    transfer.buffer = transfer.region.origin;
  if (!place || !is_at_home(transfer, *place)) return place_exactly(transfer, caller);
  settle_in(transfer, *span, *place,
            is_known(*place, *span) ? Placement::Kind::single : Placement::Kind::foreign);
  return true;
}

DeclaredVerdict screen(const Transfer& transfer, const Caller& caller) {
  const Placement& placement = transfer.placement;
  if (placement.kind == Placement::Kind::single && placement.storage != Storage::heap) {
    return screen_declaration(transfer, caller, std::nullopt);
  }
  const Address anchor = anchor_of(transfer);
  if (placement.kind == Placement::Kind::single && placement.place.contains(anchor)) {
    return screen_declaration(transfer, caller, Range{placement.place.begin, placement.place.end});
  }
  return screen_declaration(transfer, caller, heap::find(anchor));
}

// Whether it found a mismatch.
[[gnu::cold, gnu::noinline]] bool check_declared_type(const Transfer& transfer,
                                                      const Caller& caller) {
  static constinit thread_local JudgedTransfers convicted;
  // A helper's one site may be given a buffer that earns a warning, and then one that is an error.
  std::atomic<int>& convictions = convictions_at(caller.frame.site, Kind::type_mismatch);
  if (convictions >= most_convictions || convicted.contains(transfer, caller)) return true;
  const Buffer buffer = identify_buffer(transfer.argument, anchor_of(transfer), caller.frame);
  auto finding =
      buffer.variable ? check_declaration(transfer, caller, *buffer.variable) : std::nullopt;
  if (!finding) return false;
  ++convictions;
  convicted.add(transfer, caller);
  report(with_subject(std::move(*finding), buffer, transfer), backtrace(caller.frame));
  return true;
}

[[gnu::cold, gnu::noinline]] void report_extent(const Typemap& disputed, const Transfer& transfer,
                                                const Caller& caller) {
  if (!is_new(kind_of_dispute(disputed), caller)) return;
  Finding finding = describe_dispute(transfer, disputed);
  const Buffer buffer = identify_buffer(transfer.argument, anchor_of(transfer), caller.frame);
  report(with_subject(std::move(finding), buffer, transfer), backtrace(caller.frame));
}

enum class Standing : std::uint8_t { sound, mismatched, out_of_reach };

// Bounds and declared type.
[[gnu::noinline]] Standing check_object(Transfer& transfer, const Caller& caller) {
  if (!place_afresh(transfer, caller)) return Standing::out_of_reach;
  // Only now: reading debug information maps files, perhaps where a freed buffer was.
  const DeclaredVerdict declared = screen(transfer, caller);
  const bool was_exact = transfer.placement.place.empty();
  if (declared.outgrown_object && !was_exact && !place_exactly(transfer, caller))
    return Standing::out_of_reach;
  if (declared.is_suspect)
    return check_declared_type(transfer, caller) ? Standing::mismatched : Standing::sound;
  if (transfer.placement.kind == Placement::Kind::single) {
    const std::uint64_t key = Precedent::key_of(transfer, caller);
    Precedent::of(key, transfer.region.origin).set(key, transfer.placement, declared);
  }
  return Standing::sound;
}

[[gnu::noinline]] void check_alignment(const Transfer& transfer, const Caller& caller) {
  const auto element = first_misaligned_element(transfer.region);
  if (element && is_new(Kind::misaligned_element, caller))
    report_fact(MisalignedElement{*element}, transfer, caller);
}

void check_layout(const Transfer& transfer, const Caller& caller) {
  if (const Typemap* disputed = disputed_datatype(transfer))
    report_extent(*disputed, transfer, caller);
  const Region& region = transfer.region;
  const Alignment& alignment = region.type->alignment;
  if (!alignment.holds_at(region.origin) || !alignment.survives(region.type->bounds.extent))
    check_alignment(transfer, caller);
}

[[gnu::noinline]] void check_definedness(Transfer& transfer, const Caller& caller) {
  const bool is_sent = transfer.access == Access::read || transfer.is_updated;
  if (!is_sent || transfer.role == Role::local) return;
  transfer.is_defined = shadow().is_defined(transfer.region);
  if (transfer.is_defined || !is_new(Kind::uninitialized_send, caller)) return;
  if (const auto element = first_undefined_element(transfer.region)) {
    report_fact(UndefinedElement{*element}, transfer, caller);
  }
}

void report_overlap(Address byte, const Transfer& written, const Transfer& other,
                    const Caller& caller) {
  if (is_new(Kind::buffer_overlap, caller))
    report_fact(OverlapInCall{byte, &other}, written, caller);
}

[[gnu::noinline]] void check_own_overlap(const Transfer& transfer, const Caller& caller) {
  if (const auto byte = repeated_byte(transfer.region))
    report_overlap(*byte, transfer, transfer, caller);
}

bool may_overlap(const Transfer& transfer) {
  return transfer.placement.is_known() && transfer.role != Role::argument;
}

[[gnu::noinline]] bool check_interleaved(Transfer& first, Transfer& second, const Caller& caller) {
  const std::optional<Address> byte = shared_byte(first.region, second.region);
  if (!byte) return false;
  first.is_contested = second.is_contested = true;
  shadow().excuse_library();
  const bool is_second_written = second.access == Access::write;
  report_overlap(*byte, is_second_written ? second : first, is_second_written ? first : second,
                 caller);
  return true;
}

// Whether they overlap.
bool check_pair(Transfer& first, Transfer& second, const Caller& caller) {
  return (first.access == Access::write || second.access == Access::write) &&
         first.placement.span.overlaps(second.placement.span) &&
         check_interleaved(first, second, caller);
}

// A sweep in the order of addresses, for the many blocks of a v or w collective.
[[gnu::noinline]] void check_many(std::span<Transfer> transfers, const Caller& caller) {
  static constinit Lock lock;
  static Immortal<std::vector<Transfer*>> scratch;
  std::vector<Transfer*> sorted;
  {
    const Guard guard(lock);
    sorted.swap(*scratch);
  }
  sorted.clear();
  for (Transfer& transfer : transfers) {
    if (may_overlap(transfer)) sorted.push_back(&transfer);
  }
  std::sort(sorted.begin(), sorted.end(), [](const Transfer* a, const Transfer* b) {
    return a->placement.span.begin < b->placement.span.begin;
  });
  Count budget = 16 * static_cast<Count>(sorted.size()) + 1024;
  for (auto first = sorted.begin(); first != sorted.end() && budget > 0; ++first) {
    for (auto second = first + 1; second != sorted.end() && --budget > 0; ++second) {
      if ((*second)->placement.span.begin >= (*first)->placement.span.end) break;
      if (check_pair(**first, **second, caller)) budget = 0;
    }
  }
  const Guard guard(lock);
  sorted.swap(*scratch);
}

}  // namespace

[[gnu::flatten]] bool is_proven_result(Address begin, Offset size, const char* argument,
                                       const Caller& caller) {
  Range bytes{begin};
  if (__builtin_add_overflow(begin, size, &bytes.end)) return false;
  const std::uint64_t key = Precedent::key_of(Access::write, argument, caller);
  const Precedent* precedent = Precedent::find(key, begin);
  return precedent != nullptr && precedent->covers(key, bytes, size) && is_clean(bytes, *precedent);
}

Transfer check_argument(const Region& region, Access access, const char* argument,
                        const Caller& caller) {
  Transfer transfer{region, region.origin, argument, access, Role::argument};
  check_transfer(transfer, caller);
  return transfer;
}

[[gnu::flatten, gnu::noinline]] void check_transfer(Transfer& transfer, const Caller& caller) {
  const Standing standing =
      follows_precedent(transfer, caller) ? Standing::sound : check_object(transfer, caller);
  if (standing == Standing::out_of_reach || transfer.role == Role::argument) return;
  transfer.is_defined = false;
  if (standing == Standing::sound) check_layout(transfer, caller);
  if (!transfer.placement.is_known()) return;
  if (transfer.access == Access::write && !transfer.region.is_contiguous())
    check_own_overlap(transfer, caller);
  check_against_loans(transfer, caller);
  if (shadow().tracks_definedness() && standing == Standing::sound && !transfer.is_contested)
    check_definedness(transfer, caller);
}

void check_overlap_within_call(std::span<Transfer> transfers, const Caller& caller) {
  constexpr std::size_t few = 8;
  if (transfers.size() > few) return check_many(transfers, caller);
  for (std::size_t second = 1; second < transfers.size(); ++second) {
    if (!may_overlap(transfers[second])) continue;
    for (Transfer& first : transfers.first(second)) {
      if (may_overlap(first) && check_pair(first, transfers[second], caller)) return;
    }
  }
}

}  // namespace mpisan

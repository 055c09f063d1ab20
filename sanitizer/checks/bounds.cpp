#include "sanitizer/checks/bounds.h"

#include "sanitizer/buffer/buffer.h"
#include "sanitizer/heap/heap_index.h"
#include "sanitizer/memory/address_space.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using Cause = Fault::Cause;

// In memory of no known object each piece is looked at alone, but no more than this many.
constexpr Count most_pieces = 1 << 20;

class BoundsSearch {
 public:
  BoundsSearch(const Transfer& transfer, const Caller& caller)
      : transfer_(transfer), caller_(caller) {}

  std::optional<BoundsFault> run() {
    std::optional<BoundsFault> found;
    for_each_explicit_part(transfer_.region, [&](const Part& part) {
      if (!part.can_split) found = find_astray(part);
      if (found) return Verdict::stop;
      if (is_plainly_sound(part.span)) return Verdict::accept;
      if (part.can_split) return Verdict::split;
      found = judge(part);
      return found ? Verdict::stop : Verdict::accept;
    });
    if (found)
      found->reaches_unmapped = is_unmapped(found->span.begin) || is_unmapped(found->span.end - 1);
    return found;
  }

 private:
  // Reserved address space counts: touching it crashes just the same.
  static bool is_unmapped(Address address) {
    const auto mapping = find_mapping(address);
    return !mapping || mapping->may_be_device;
  }

  // On the stack and among globals, a sound place may still hold several variables.
  bool is_plainly_sound(Range span) const {
    const auto place = sound_place(span, transfer_.access, caller_);
    return place && (place->storage == Storage::heap || place->may_be_device);
  }

  std::optional<Fault> first_fault(Range bytes) const {
    while (!bytes.empty()) {
      const auto place = place_of(bytes.begin, caller_.stack_limit);
      if (!place) return why_no_place(bytes.begin);
      if (place->may_be_device) return std::nullopt;
      if (!place->is_writable && transfer_.access == Access::write) {
        return Fault{bytes.begin, Cause::read_only};
      }
      const Range within = bytes.intersection(place->bytes);
      if (within.empty()) return Fault{bytes.begin, Cause::outside_object};
      if (auto fault = shadow().first_fault(within)) return fault;
      bytes.begin = within.end;
    }
    return std::nullopt;
  }

  // Gaps may hold anything, even guard pages.
  std::optional<Fault> first_fault(const Part& part) const {
    std::optional<Fault> fault = first_fault(part.span);
    if (!fault) return std::nullopt;
    const Range bad = Range::sized(fault->address, 1);
    if (first_element_touching(transfer_.region, bad)) return fault;
    Count budget = most_pieces;
    fault.reset();
    for_each_run(transfer_.region, Grain::bytes, [&](const Run& run) {
      for (Count index = 0; index < run.repeats && !fault && --budget > 0; ++index) {
        if (part.span.contains(run.piece(index))) fault = first_fault(run.piece(index));
      }
      return !fault && budget > 0;
    });
    return fault;
  }

  std::optional<MemoryObject> object(Address address) const {
    return object_at(address, caller_.frame);
  }

  // A block that a displacement in elements has taken clean out of the buffer's object, or a part
  // that only seems to be a device's. A pointer into the middle of an object proves nothing, since
  // programs shift theirs to cancel a displacement.
  std::optional<BoundsFault> find_astray(const Part& part) const {
    const auto place = place_of(part.span.begin, caller_.stack_limit);
    if (!place || !(transfer_.is_displaced() || place->may_be_device)) return std::nullopt;
    if (place->may_be_device && part.region.type != transfer_.region.type) return std::nullopt;
    const auto home = object(transfer_.buffer);
    const bool is_astray =
        home && home->bytes.begin == transfer_.buffer && !home->bytes.overlaps(part.span);
    return is_astray ? std::optional(overflow(part, *home)) : std::nullopt;
  }

  std::optional<BoundsFault> judge(const Part& part) const {
    const Address first = first_element_touching(part.region, part.span)->bytes.begin;
    const std::optional<Fault> at_start = first_fault(Range::sized(first, 1));
    if (at_start && at_start->cause != Cause::outside_object)
      return explain(part, *at_start, first);

    std::optional<MemoryObject> home = object(first);
    if (!home) home = object(part.span.end - 1);
    if (home && !home->bytes.contains(part.span)) return overflow(part, *home);
    const std::optional<Fault> fault = first_fault(part);
    return fault ? std::optional(explain(part, *fault, first)) : std::nullopt;
  }

  static BoundsFault overflow(const Part& part, const MemoryObject& object) {
    const bool is_before = part.span.begin < object.bytes.begin;
    const Address bad = is_before ? part.span.begin : std::max(object.bytes.end, part.span.begin);
    return {{bad, Cause::outside_object}, part.span, object};
  }

  BoundsFault explain(const Part& part, const Fault& fault, Address first) const {
    if (fault.cause == Cause::beyond_container_size) return {fault, part.span, object(first)};
    // A good pointer, and a displacement that leads astray.
    if (!first_fault(Range::sized(transfer_.buffer, 1))) {
      const auto home = object(transfer_.buffer);
      if (home && !home->bytes.contains(part.span)) return overflow(part, *home);
    }
    if (fault.cause == Cause::outside_object) {
      if (const auto near = shadow().object_near(fault.address)) return overflow(part, *near);
      if (const auto block = heap::find_just_before(fault.address)) {
        return overflow(part, {*block, Storage::heap, heap::allocated_at(*block)});
      }
    }
    // It starts well and runs off a mapping, or off an object of unknown bounds.
    const bool runs_off = fault.cause == Cause::outside_object ||
                          (fault.cause == Cause::unmapped && fault.address > first);
    if (!runs_off) return {fault, part.span};
    const Range good{std::min(first, fault.address), fault.address};
    return {{fault.address, Cause::outside_object}, part.span, MemoryObject{good, Storage::mapped}};
  }

  const Transfer& transfer_;
  const Caller& caller_;
};

// ASan's heap grows into space that it had reserved, which an old table takes for a device's.
bool is_newer_than_mappings(Address buffer) {
  const auto mapping = heap::find(buffer) ? find_mapping(buffer) : std::nullopt;
  return mapping && mapping->may_be_device;
}

}  // namespace

std::optional<BoundsFault> find_bounds_fault(const Transfer& transfer, const Caller& caller) {
  if (!span_of(transfer.region)) {
    return BoundsFault{{transfer.buffer}, {}, object_at(transfer.buffer, caller.frame), true};
  }
  if (!is_newer_than_mappings(transfer.buffer) && !BoundsSearch(transfer, caller).run())
    return std::nullopt;
  refresh_mappings();
  return BoundsSearch(transfer, caller).run();
}

}  // namespace mpisan

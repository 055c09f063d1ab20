#include "sanitizer/declared/screen.h"

#include "sanitizer/base/per_thread.h"
#include "sanitizer/debuginfo/variable_search.h"
#include "sanitizer/declared/disagreement.h"
#include "sanitizer/declared/site_memo.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/stack/stack.h"

namespace mpisan {
namespace {

using Area = Position::Area;

constexpr Offset far = Offset{1} << 60;
constexpr Range everywhere{-far, far};
constexpr int max_context_depth = 3;
static_assert(max_context_depth + 2 <= Witnesses::most);
constexpr std::uint32_t max_children = 1024;
// A context that keeps meeting new variables is sampled, so that it cannot slow a loop down.
constexpr std::uint32_t free_searches = 256;
constexpr std::uint32_t sampling_period = 4096;

std::uint64_t mix(std::uint64_t key, Address word) {
  return (key << 23 | key >> 41) ^ static_cast<std::uint64_t>(word);
}

std::uint64_t key_of(const Transfer& transfer, const Caller& caller) {
  return mix(address_of(transfer.argument), caller.frame.site.return_address);
}

// One call's use of its thread's memo.
class Screen {
 public:
  Screen(const Transfer& transfer, const Caller& caller, const std::optional<Range>& heap_block)
      : transfer_(transfer),
        caller_(caller),
        heap_block_(heap_block),
        memo_(PerThread<SiteMemo>::get()) {
    const Address stack_pointer = caller.frame.stack_pointer;
    const Range stack = thread_stack();
    stack_size_ = stack.contains(stack_pointer) ? stack.end - stack_pointer : 0;
    const Address anchor = anchor_of(transfer);
    if (heap_block)
      position_ = {Area::heap, anchor - heap_block->begin};
    else if (Range::sized(stack_pointer, stack_size_).contains(anchor))
      position_ = {Area::stack, anchor - stack_pointer};
    else
      position_ = {Area::other, anchor};
  }

  void run(Range span, DeclaredVerdict& verdict) {
    Context* context = deepest_context(&verdict.witnesses);
    const Sighting* known = context != nullptr ? matching_sighting(*context) : nullptr;
    const Sighting* sighting = known != nullptr ? known : search(context);
    if (sighting == nullptr) return;

    const Address base = anchor_of(transfer_) - position_.offset;
    Leeway leeway{everywhere};
    if (sighting->variable != nullptr) {
      // A clearance has the addresses as they were during the search.
      const Offset shift = sighting->base - (sighting->is_floating ? anchor_of(transfer_) : base);
      const Clearance& clearance = clearance_for(*sighting, span.shifted(shift), shift);
      verdict.is_suspect = clearance.is_suspect;
      leeway = clearance.leeway.shifted(-shift);
    }
    Range limits = sighting->offsets;
    if (sighting->has_object) {
      limits = limits.intersection(sighting->object);
      if (!sighting->object.shifted(base).contains(span))
        verdict.outgrown_object = sighting->object.shifted(base);
    }
    // A search may have added a context, whose witness is not among those.
    if (known == nullptr || sighting->is_floating) return;
    if (sighting->witness_offset != 0) stack_word(sighting->witness_offset, &verdict.witnesses);
    verdict.leeway = leeway.within(limits.shifted(base));
  }

 private:
  const Clearance& clearance_for(const Sighting& seen, Range span, Offset shift) {
    const std::uint64_t typemap = transfer_.region.type->id;
    Clearance& clearance = memo_.clearances[spread(mix(seen.serial, static_cast<Address>(typemap)),
                                                   SiteMemo::clearance_bits)];
    if (clearance.serial != seen.serial || clearance.typemap != typemap ||
        !clearance.leeway.covers(span, transfer_.region.count)) [[unlikely]]
      clearance = compare(seen, span, shift);
    return clearance;
  }

  // 0 if that is not on the stack.
  Address stack_word(Offset offset, Witnesses* witnesses = nullptr) const {
    if (offset + Offset{sizeof(Address)} > stack_size_) return 0;
    if (witnesses != nullptr) witnesses->add(caller_.frame.stack_pointer + offset);
    return load_word(caller_.frame.stack_pointer + offset);
  }

  Context* deepest_context(Witnesses* witnesses = nullptr) const {
    Context* context = memo_.contexts.find(key_of(transfer_, caller_));
    for (int depth = 0;
         depth < max_context_depth && context != nullptr && context->next_caller != 0; ++depth) {
      Context* child =
          memo_.contexts.find(mix(context->key, stack_word(context->next_caller, witnesses)));
      if (child == nullptr) break;
      context = child;
    }
    return context;
  }

  const Sighting* matching_sighting(const Context& context) const {
    for (const Sighting& sighting : context.sightings)
      if (sighting.area == position_.area && sighting.offsets.contains(position_.offset) &&
          (sighting.witness_offset == 0 || stack_word(sighting.witness_offset) == sighting.witness))
        return &sighting;
    return nullptr;
  }

  static bool may_search(Context& context) {
    return ++context.searches <= free_searches || context.searches % sampling_period == 0;
  }

  Context& context_for(std::uint64_t key) {
    return memo_.contexts.find_or_add(key, [&] { return Context{.key = key, .sightings = {}}; });
  }

  // The context that tells apart `depth` callers, or more where a shallower one has run out of
  // room.
  Context& make_context(int depth) {
    Context* context = &context_for(key_of(transfer_, caller_));
    std::optional<Frame> frame = caller_.frame;
    for (int level = 0; level < max_context_depth; ++level) {
      const Frame callee = *frame;
      frame = caller_of(callee);
      if (!frame) break;
      const Offset slot =
          return_address_slot(callee, frame->stack_pointer) - caller_.frame.stack_pointer;
      const bool is_full = context->sightings.back().area != Area::none;
      if (context->next_caller == 0 && (level < depth || is_full) && slot > 0) {
        context->next_caller = slot;
        context->sightings = {};
      }
      // The slot moves in a function that has arrays of variable length.
      if (context->next_caller != slot || stack_word(slot) != frame->site.return_address ||
          context->children == max_children)
        break;
      Context& child = context_for(mix(context->key, frame->site.return_address));
      if (child.searches == 0) {
        child.searches = 1;
        ++context->children;
        context->searches = 0;  // A new caller is no reason to sample.
      }
      context = &child;
    }
    return *context;
  }

  Sighting sighting_of(std::optional<Variable> variable) {
    const Address anchor = anchor_of(transfer_);
    Sighting sighting;
    sighting.area = position_.area;
    sighting.offsets = everywhere;
    sighting.base = anchor - position_.offset;
    sighting.serial = ++memo_.last_serial;
    if (!variable) {
      // A literal says nothing of the globals in other segments.
      if (position_.area == Area::other && !transfer_.placement.place.empty())
        sighting.offsets = transfer_.placement.place;
      return sighting;
    }
    if (position_.area == Area::other && variable->storage != Storage::global) {
      sighting.is_floating = true;
      sighting.base = anchor;
    } else {
      // The next block may be longer.
      if (heap_block_ && variable->bytes.end == heap_block_->end) {
        variable->bytes.end = far;
        for (Variable& alias : variable->aliases)
          if (alias.bytes.end == heap_block_->end) alias.bytes.end = far;
      }
      sighting.offsets = variable->bytes.shifted(-sighting.base);
      sighting.has_object = variable->object.has_value();
      sighting.object = variable->object.value_or(Range{}).shifted(-sighting.base);
      sighting.witness_offset =
          std::max<Offset>(variable->witness - caller_.frame.stack_pointer, 0);
      sighting.witness = stack_word(sighting.witness_offset);
    }
    if (variable->element->size > 0 && !variable->is_type_in_doubt)
      sighting.variable = std::make_unique<Variable>(std::move(*variable));
    return sighting;
  }

  [[gnu::cold, gnu::noinline]] const Sighting* search(Context* known) {
    if (known != nullptr && !may_search(*known)) return nullptr;
    std::optional<Variable> variable =
        find_variable(anchor_of(transfer_), heap_block_, caller_.frame, Certainty::likely);
    // Through another caller the same site may well find something.
    int depth = has_debug_information(caller_.frame.site) ? max_context_depth : heap_block_ ? 0 : 1;
    if (variable && variable->element->size > 0) depth = variable->depth;
    auto& sightings = make_context(depth).sightings;
    std::rotate(sightings.begin(), sightings.end() - 1, sightings.end());
    sightings.front() = sighting_of(std::move(variable));
    return &sightings.front();
  }

  bool is_confirmed() const {
    const std::optional<Variable> variable =
        find_variable(anchor_of(transfer_), heap_block_, caller_.frame);
    return variable && find_disagreement(transfer_, *variable);
  }

  [[gnu::cold, gnu::noinline]] Clearance compare(const Sighting& sighting, Range span,
                                                 Offset shift) const {
    const Variable& variable = *sighting.variable;
    Transfer then = transfer_;
    then.region.origin += shift;
    then.buffer += shift;
    const Typemap& type = *then.region.type;
    // Good for this very span only, unless more can be proven.
    Clearance clearance{sighting.serial, type.id, {span, span.size(), 0, then.region.count}};
    if (find_disagreement(then, variable)) {
      clearance.leeway = {everywhere};
      Context* context = deepest_context();
      clearance.is_suspect = context != nullptr && may_search(*context) && is_confirmed();
      return clearance;
    }
    if (!variable.bytes.contains(span)) return clearance;
    const DeclaredArray array = DeclaredArray{variable.element, variable.bytes}.narrowed_to(span);
    const Count copies = agreeing_copies(type, then.region.origin, array);
    if (copies < then.region.count) return clearance;
    const Offset size = array.element->size;
    clearance.leeway = {array.bytes, size, (span.begin - array.bytes.begin) % size, copies};
    return clearance;
  }

  const Transfer& transfer_;
  const Caller& caller_;
  const std::optional<Range>& heap_block_;
  SiteMemo& memo_;
  Offset stack_size_ = 0;  // From the caller's stack pointer up.
  Position position_;
};

}  // namespace

DeclaredVerdict screen_declaration(const Transfer& transfer, const Caller& caller,
                                   const std::optional<Range>& heap_block) {
  DeclaredVerdict verdict;
  const std::optional<Range> span = span_of(transfer.region);
  if (span && everywhere.contains(*span)) Screen(transfer, caller, heap_block).run(*span, verdict);
  return verdict;
}

}  // namespace mpisan

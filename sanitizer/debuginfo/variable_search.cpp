#include "sanitizer/debuginfo/variable_search.h"

#include <array>
#include <deque>
#include <utility>

#include "sanitizer/debuginfo/demangle.h"
#include "sanitizer/debuginfo/lost_buffer.h"
#include "sanitizer/debuginfo/view.h"
#include "sanitizer/debuginfo/view_choice.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/stack/stack.h"

extern "C" [[gnu::weak, gnu::visibility("default")]] const char* __asan_locate_address(  // NOLINT
    void* address, char* name, std::size_t name_size, void** start, std::size_t* size);

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;
using Source = View::Source;

struct LiveFrame {
  Activation activation;
  const Scope* scope = nullptr;
  int depth = 0;
  // Where the return addresses into this frame and out of it are kept.
  Address inner_slot = 0;
  Address outer_slot = 0;
  Evaluator evaluator{};
  std::vector<Location> locations{};  // Of each of the scope's locals.

  Range bytes() const { return {activation.frame.stack_pointer, activation.cfa.value_or(0)}; }
};

// Gathers every view of one address that the frames and the statics offer.
class Search {
 public:
  Search(Address address, std::optional<Range> heap_block, const Frame& caller)
      : address_(address), zone_(heap_block), is_heap_(heap_block.has_value()) {
    for_each_activation(caller, [this](const Activation& activation) {
      add_frame(activation);
      return true;
    });
  }

  Evidence run() && {
    const Module* module = is_heap_ ? nullptr : module_at(address_);
    if (module != nullptr) {
      find_static(*module);
    } else {
      for (const LiveFrame& frame : frames_) find_local(frame);
      if (!is_heap_ && !evidence_.object) ask_address_sanitizer();
    }
    evidence_.storage = is_heap_ ? Storage::heap : module ? Storage::global : Storage::stack;
    if (!zone_) zone_ = evidence_.object;
    // ASan's fake stack and other threads' stacks hold variables outside any of these frames.
    if (!zone_ && !evidence_.views.empty()) zone_ = evidence_.views.front().variable.bytes;
    // Of an undeclared part of the stack, a pointer to this very address may still know the type.
    if (!zone_ && live_stack().contains(address_)) zone_ = Range{address_, live_stack().end};
    if (zone_) find_references();
    if (is_heap_ && !has_owner_or_pointer()) infer_lost_buffer();
    return std::move(evidence_);
  }

 private:
  void add_frame(const Activation& activation) {
    const Scope& scope = Scope::at(activation.frame.site);
    evidence_.scopes.push_back(&scope);
    const Address inner_slot = std::exchange(
        last_slot_, activation.cfa ? return_address_slot(activation.frame, *activation.cfa) : 0);
    if (!scope.unit) return;
    LiveFrame& frame = frames_.emplace_back(LiveFrame{
        activation, &scope, static_cast<int>(evidence_.scopes.size() - 1), inner_slot, last_slot_});
    frame.evaluator = {&memory_, scope.module->bias, &frame.activation};
    const Location base = frame.evaluator.locate(scope.frame_base);
    frame.evaluator.frame_base = base.address ? base.address : base.word_at(0, memory_);
    for (const Local& local : scope.locals)
      frame.locations.push_back(frame.evaluator.locate(local.location));
  }

  static View root_of(const Local& local, const LiveFrame& frame) {
    View root{{},
              local.is_in_scope ? Source::declaration : Source::bystander,
              frame.scope,
              {local.name},
              local.is_parameter};
    root.variable.name = local.name;
    root.variable.language = local.language;
    root.variable.declared_in = frame.activation.frame.site;
    root.variable.depth = frame.depth;
    return root;
  }

  static View root_of(const Static& variable) {
    View root{{}, Source::declaration, nullptr, {variable.name}};
    root.variable.name = variable.name;
    root.variable.language = variable.language;
    return root;
  }

  View& add_storage(View view, Range bytes, const ArrayShape& shape) {
    view.variable.bytes = bytes;
    view.variable.element = shape.element;
    view.variable.shape = shape.dimensions;
    return evidence_.views.emplace_back(std::move(view));
  }

  void find_local(const LiveFrame& frame) {
    std::vector<Range> slots;
    for (std::size_t index = 0; index < frame.locations.size(); ++index) {
      const Local& local = frame.scope->locals[index];
      const std::optional<Address> start = frame.locations[index].address;
      // Of the variables on the heap, only Fortran's automatic arrays are wholly there.
      if (!start || *start <= 0 || local.is_dummy_argument() || local.is_tracked_value ||
          local.type->kind == Kind::descriptor || (is_heap_ && local.type->kind != Kind::array))
        continue;
      const ArrayShape shape = shape_of(*local.type, frame.evaluator);
      const Range bytes{*start, wrapping_sum(*start, shape.size.value_or(shape.element->size))};
      const bool is_slot = shape.size && !bytes.empty() && frame.bytes().contains(bytes);
      if (is_slot) slots.push_back(bytes);
      if (!bytes.contains(address_) || (is_heap_ && !zone_->contains(bytes))) continue;
      View& view = add_storage(root_of(local, frame), bytes, shape);
      view.is_parameter = false;
      if (!is_slot || !local.is_in_scope) continue;
      view.may_be_shadowed = frame.scope->is_optimized;
      evidence_.object = bytes;
      // A frame with an array of variable length ends further from its stack pointer.
      evidence_.witness = local.type->is_size_known ? frame.inner_slot : frame.outer_slot;
    }
    // EQUIVALENCE and shared slots make one object of several variables.
    for (bool grew = evidence_.object.has_value(); std::exchange(grew, false);)
      for (const Range slot : slots)
        if (slot.overlaps(*evidence_.object) && !evidence_.object->contains(slot)) {
          evidence_.object = evidence_.object->hull(slot);
          grew = true;
        }
  }

  // Optimised code has no locations for the variables that ASan lays out, but ASan has their names.
  void ask_address_sanitizer() {
    if (__asan_locate_address == nullptr || !evidence_.views.empty()) return;
    std::array<char, 256> name{};
    void* start = nullptr;
    std::size_t size = 0;
    const std::string_view area =
        __asan_locate_address(pointer_to(address_), name.data(), name.size(), &start, &size);
    const Range bytes = Range::sized(address_of(start), static_cast<Offset>(size));
    if (area != "stack" || !bytes.contains(address_)) return;
    const bool is_on_fake_stack = !live_stack().contains(address_);
    for (const LiveFrame& frame : frames_)
      for (const Local& local : frame.scope->locals) {
        if (local.name != name.data() || local.is_dummy_argument() ||
            (!is_on_fake_stack && !frame.bytes().contains(address_)))
          continue;
        const ArrayShape shape = shape_of(*local.type, frame.evaluator);
        if (shape.size.value_or(bytes.size()) != bytes.size()) continue;
        add_storage(root_of(local, frame), bytes, shape);
        evidence_.object = bytes;
        evidence_.witness = frame.inner_slot;
      }
  }

  // First the statics of the frames' own units, then, unless `is_enough`, those of other units.
  template <class Visitor, class Predicate>
  void for_each_static(const Module* owner, const Visitor& visit, const Predicate& is_enough) {
    std::vector<const void*> seen;
    const auto visit_unit = [&](const Module& module, const Die& unit, bool is_near) {
      if (std::find(seen.begin(), seen.end(), unit.identity()) != seen.end()) return;
      if (is_near) seen.push_back(unit.identity());
      const Evaluator evaluator{&memory_, module.bias};
      for (const Static& variable : statics_of(module, unit)) visit(variable, evaluator, is_near);
    };
    for (const LiveFrame& frame : frames_)
      visit_unit(*frame.scope->module, frame.scope->unit, true);
    if (owner == nullptr || is_enough()) return;
    for (const Die& unit : searchable_units(*owner)) visit_unit(*owner, unit, false);
  }

  void find_static(const Module& module) {
    if (module.owner != Module::Owner::user) return;
    const std::optional<Symbol> symbol = Image::of(module).symbol_at(address_ - module.bias);
    if (symbol) evidence_.object = symbol->bytes.shifted(module.bias);
    const auto visit = [&](const Static& variable, const Evaluator& evaluator, bool /*is_near*/) {
      // `extern double field[];` has its size from the symbol.
      const bool is_open = variable.type->kind == Kind::array && variable.type->size == 0 &&
                           evidence_.object && evidence_.object->begin == variable.address;
      const Range bytes =
          is_open ? *evidence_.object : Range::sized(variable.address, variable.type->size);
      if (!bytes.contains(address_) || variable.type->kind == Kind::descriptor) return;
      View& view = add_storage(root_of(variable), bytes, shape_of(*variable.type, evaluator));
      view.is_in_common = variable.is_in_common;
      // Without the symbol, a COMMON block or a flexible array may be longer than it seems.
      if (evidence_.object) evidence_.object = evidence_.object->hull(bytes);
    };
    for_each_static(&module, visit, [&] { return !evidence_.views.empty(); });
    if (!symbol) return;
    View whole{{}, Source::symbol};
    whole.variable.name = demangle(symbol->name);
    add_storage(whole, *evidence_.object, {&type_of(Die()), {}, std::nullopt});
  }

  // A pointer or an array whose place the optimiser has not recorded may be the buffer.
  void add_lost(const Local& local, const LiveFrame& frame) {
    const Type* target = local.type;
    if (target->kind == Kind::pointer)
      target = &type_of(target->die);
    else if (target->kind == Kind::descriptor)
      target = &as_type(target->element);
    else if (!local.is_dummy_argument() ||
             (target->kind != Kind::array && target->kind != Kind::record))
      return;
    // These are named in the same statement as the buffer, and look like integers.
    if (target->name == "MPI_Status" || target->name == "MPI_Request") return;
    View& view = add_storage(root_of(local, frame), {address_, zone_->end},
                             shape_of(*target, frame.evaluator));
    view.source = Source::bystander;
    view.variable.is_pointee = true;
    view.is_lost = true;
  }

  bool has_owner_or_pointer() const {
    return std::any_of(evidence_.views.begin(), evidence_.views.end(), [](const View& view) {
      return view.source <= Source::pointer && !view.is_parameter;
    });
  }

  void infer_lost_buffer() {
    if (frames_.empty() || frames_.front().depth != 0) return;
    const LiveFrame& frame = frames_.front();
    const Local* local = lost_buffer_of(*frame.scope);
    if (local == nullptr) return;
    const bool is_pointer = local->type->kind == Kind::pointer;
    const ArrayShape element = shape_of(
        is_pointer ? type_of(local->type->die) : as_type(local->type->element), frame.evaluator);
    if (element.size.value_or(0) == 0 || zone_->size() % *element.size != 0 ||
        (is_pointer && (address_ != zone_->begin || !element.dimensions.empty())))
      return;
    View& view = add_storage(root_of(*local, frame), *zone_, element);
    view.source = Source::owner;
    view.variable.is_pointee = is_pointer;
    view.variable.is_inferred = true;
  }

  void find_references() {
    ViewFinder finder(address_, *zone_, evidence_.views);
    for (const LiveFrame& frame : frames_) {
      for (std::size_t index = 0; index < frame.locations.size(); ++index) {
        const Local& local = frame.scope->locals[index];
        const Location& location = frame.locations[index];
        if (!local.is_in_scope) continue;
        if (!location.is_known())
          add_lost(local, frame);
        else if (local.is_dummy_argument())
          finder.search_dummy(root_of(local, frame), *local.type, location, frame.evaluator);
        else if (local.type->leads_elsewhere)
          finder.search(root_of(local, frame), *local.type, location, frame.evaluator);
      }
      // A frame's own variable was passed inwards from here: outer frames know nothing of it.
      if (frame.bytes().contains(address_)) break;
    }
    const auto visit = [&](const Static& variable, const Evaluator& evaluator, bool is_near) {
      if (!variable.type->leads_elsewhere) return;
      View root = root_of(variable);
      root.is_in_other_unit = !is_near;
      finder.search(root, *variable.type, Location{variable.address}, evaluator);
    };
    const auto is_enough = [&] { return !is_heap_ || has_owner_or_pointer(); };
    for_each_static(frames_.empty() ? nullptr : frames_.front().scope->module, visit, is_enough);
  }

  Address address_;
  std::optional<Range> zone_;
  bool is_heap_;
  MemoryReader memory_;
  Address last_slot_ = 0;
  std::deque<LiveFrame> frames_;  // Those with debug information. Their evaluators point into them.
  Evidence evidence_;
};

}  // namespace

std::optional<Variable> find_variable(Address address, std::optional<Range> heap_block,
                                      const Frame& caller, Certainty certainty) {
  const DebuginfoGuard guard;
  return choose_variable(Search(address, heap_block, caller).run(), certainty);
}

bool has_debug_information(Site site) {
  const DebuginfoGuard guard;
  return static_cast<bool>(Scope::at(site).unit);
}

}  // namespace mpisan

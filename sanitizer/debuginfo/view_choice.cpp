#include "sanitizer/debuginfo/view_choice.h"

#include <tuple>

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;
using Source = View::Source;

bool is_void(const View& view) {
  return view.variable.element->kind == Kind::opaque && view.variable.element->size == 0;
}

// The `void*` or `char*` of a helper function says nothing about the memory.
bool is_untyped_parameter(const View& view) {
  return (view.is_parameter || view.is_lost) && view.variable.language != Language::fortran &&
         (is_void(view) || view.variable.element->kind == Kind::character);
}

class Judge {
 public:
  Judge(const Evidence& evidence, Certainty certainty)
      : evidence_(evidence), certainty_(certainty) {}

  const View* best_view() const {
    const View* best = nullptr;
    for (const View& view : evidence_.views)
      if ((best == nullptr || rank(view) < rank(*best)) && is_trusted(view)) best = &view;
    return best;
  }

  bool is_alias(const View& view, const View& best) const {
    if (&view == &best || view.source == Source::symbol || is_untyped_parameter(view)) return false;
    if (view.is_lost)
      return certainty_ == Certainty::confirmed && is_mentioned(view).value_or(true);
    // Next to a mere pointer, a `void*` may be the true owner of a block that was reused.
    return !is_void(view) || best.source == Source::pointer;
  }

  // A function without debug information may have been handed the memory as any type.
  bool has_blind_frame_before(const View& view) const {
    const auto& scopes = evidence_.scopes;
    auto last = view.scope != nullptr ? scopes.begin() + view.variable.depth : scopes.end() - 1;
    while (last != scopes.begin() && !(*last)->unit) --last;
    return std::any_of(scopes.begin(), last + 1, [](const Scope* scope) {
      return !scope->unit && scope->module != nullptr &&
             scope->module->owner == Module::Owner::user;
    });
  }

  // Fortran 77 has no void*, and declares `integer buffer(*)` in its place. So a dummy argument of
  // a basic type is believed only if the actual argument is of that type too.
  bool may_stand_for_any_type(const View& view) const {
    const DeclaredType& type = *view.variable.element;
    if (!view.is_parameter || !view.variable.is_pointee ||
        view.variable.language != Language::fortran || type.kind == Kind::record)
      return false;
    return std::none_of(evidence_.views.begin(), evidence_.views.end(), [&](const View& other) {
      return other.is_lost && !other.is_parameter && other.variable.element->name == type.name &&
             is_mentioned(other) == true;
    });
  }

  // The frames that only pass the buffer on, so that their callers decide what it is.
  int depth_of_helpers(const View& best) const {
    int depth = best.variable.depth;
    const auto passes_it_on = [&](const View& view) {
      return view.is_parameter && view.variable.depth == depth &&
             (!view.is_lost || best.scope == nullptr);
    };
    while (std::any_of(evidence_.views.begin(), evidence_.views.end(), passes_it_on)) ++depth;
    return depth;
  }

 private:
  // The lowest wins: the surest source, then a real type, the nearest pointer or the widest
  // variable, and the nearest frame.
  static std::tuple<bool, Source, bool, Offset, bool, int> rank(const View& view) {
    return {
        is_untyped_parameter(view) && view.source != Source::declaration,
        view.source,
        is_void(view),
        view.source == Source::pointer ? -view.variable.bytes.begin : -view.variable.bytes.size(),
        view.scope == nullptr,
        view.variable.depth};
  }

  // Whether the statement that its frame executes names it; for a static, any frame's statement.
  std::optional<bool> is_mentioned(const View& view) const {
    if (certainty_ == Certainty::likely) return true;
    std::optional<bool> answer;
    for (const Scope* scope : evidence_.scopes) {
      if (view.scope != nullptr && scope != view.scope) continue;
      for (const std::string_view name : view.names) {
        const std::optional<bool> here = scope->mentions(name);
        if (here == true) return true;
        if (here) answer = false;
      }
    }
    return answer;
  }

  // An optimised variable that is not in use yet may lend its slot to a temporary. Fortran makes
  // one for each expression and array constructor that it passes.
  bool is_in_use(const View& slot) const {
    const std::optional<bool> named = is_mentioned(slot);
    if (named.value_or(slot.variable.language != Language::fortran)) return true;
    return std::any_of(evidence_.views.begin(), evidence_.views.end(), [&](const View& other) {
      const bool refers = other.is_lost
                              ? other.variable.element == slot.variable.element
                              : other.source == Source::pointer || other.source == Source::owner;
      return refers &&
             (other.scope == nullptr || other.scope == slot.scope || !other.is_parameter) &&
             is_mentioned(other) == true;
    });
  }

  bool is_trusted(const View& view) const {
    switch (view.source) {
      case Source::declaration:
        // Each procedure declares a COMMON block for itself.
        if (view.is_in_common) return is_mentioned(view).value_or(true);
        return !view.may_be_shadowed || is_in_use(view);
      case Source::owner:
      case Source::symbol:
        return true;
      case Source::pointer:
        return is_mentioned(view).value_or(!view.is_in_other_unit);
      case Source::bystander:
        break;
    }
    return false;
  }

  const Evidence& evidence_;
  Certainty certainty_;
};

}  // namespace

std::optional<Variable> choose_variable(const Evidence& evidence, Certainty certainty) {
  const Judge judge(evidence, certainty);
  const View* best = judge.best_view();
  if (best == nullptr) return std::nullopt;
  Variable variable = best->variable;
  variable.storage = evidence.storage;
  if (evidence.storage == Storage::global || best->source == Source::declaration) {
    variable.object = evidence.object;
    variable.witness = evidence.witness;
  }
  variable.depth = judge.depth_of_helpers(*best);
  variable.is_type_in_doubt =
      judge.has_blind_frame_before(*best) || judge.may_stand_for_any_type(*best);
  for (const View& view : evidence.views)
    if (judge.is_alias(view, *best)) variable.aliases.push_back(view.variable);
  return variable;
}

}  // namespace mpisan

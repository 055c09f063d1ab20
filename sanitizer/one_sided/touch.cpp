#include "sanitizer/one_sided/touch.h"

namespace mpisan {
namespace {

Clash clash_of(const Manner& first, const Manner& second, Offset distance) {
  if (!first.updates() && !second.updates()) return Clash::none;
  if (!first.is_atomic() || !second.is_atomic()) return Clash::plain;
  if (first.representation != second.representation || first.element_size != second.element_size ||
      distance % first.element_size != 0) {
    return Clash::elements;
  }
  const bool agree = first.operation == second.operation ||
                     first.operation == Manner::any_operation ||
                     second.operation == Manner::any_operation;
  return agree ? Clash::none : Clash::operations;
}

bool exclude_each_other(const Manner& first, const Manner& second) {
  return is_passive(first.epoch) && is_passive(second.epoch) &&
         (first.epoch == Epoch::exclusive_lock || second.epoch == Epoch::exclusive_lock);
}

bool may_precede(const Manner& first, const Manner& second) {
  // The second rank may have seen the first access's own result: by an atomic fetch, or as the
  // owner of a window that it polls.
  const bool is_signal = first.is_atomic() && first.updates() && is_passive(first.epoch);
  const bool was_polled = is_passive(first.epoch) && first.updates() && second.may_have_polled &&
                          (second.is_local() || (first.is_atomic() && second.is_atomic()));
  if (was_polled) return true;
  // The owner's next store may be the flag that another rank polls.
  const bool is_published = first.is_local() && is_passive(second.epoch);
  return may_order(is_signal || is_published ? std::max(first.told, Contact::paired) : first.told,
                   second.heard);
}

// In the unified memory model either side may poll for what the other writes. That is not what a
// program means by an access that it left pending across a barrier.
bool may_be_polling(const Manner& local, const Manner& remote) {
  return local.is_local() && is_passive(remote.epoch) && local.updates() != remote.updates() &&
         remote.heard != Contact::impossible;
}

// Remote updates change bytes too, so a change says something only beside a plain get.
bool is_inconclusive(const Manner& local, const Manner& remote) {
  return local.action == Action::change &&
         (remote.action != Action::get || is_passive(remote.epoch));
}

}  // namespace

Clash clash_at_origin(const Manner& first, const Manner& second, Offset distance) {
  const Clash clash = clash_of(first, second, distance);
  // One origin's accumulates are applied in the order of issue.
  return clash == Clash::operations ? Clash::none : clash;
}

Clash clash_at_target(const Manner& first, const Manner& second, Offset distance) {
  const Clash clash = clash_of(first, second, distance);
  const auto is_excused = [](const Manner& one, const Manner& other) {
    return may_precede(one, other) || may_be_polling(one, other) || is_inconclusive(one, other);
  };
  if (clash == Clash::none || exclude_each_other(first, second) || is_excused(first, second) ||
      is_excused(second, first)) {
    return Clash::none;
  }
  return clash;
}

}  // namespace mpisan

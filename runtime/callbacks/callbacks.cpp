#include "runtime/callbacks/callbacks.h"

#include <utility>

#include "runtime/callbacks/crash.h"
#include "runtime/callbacks/describe.h"
#include "runtime/callbacks/guarded_run.h"
#include "sanitizer/debuginfo/procedure.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

using TypeKind = DeclaredType::Kind;

// MPI gives a callback no pointer of its own, so each guard is a function apart. Further
// callbacks run unguarded.
constexpr std::size_t most_callbacks = 256;

constinit std::array<Callback, most_callbacks> callbacks;
constinit std::size_t callback_count = 0;
constinit Lock lock;
constinit GrowOnlyMap<std::atomic<Callback*>> by_operator;

template <std::size_t index>
void guard(Address invec, Address inoutvec, Address length, Address datatype, Address fifth,
           Address sixth, Address seventh) {
  run_guarded(callbacks[index], {invec, inoutvec, length, datatype, {fifth, sixth, seventh}});
}

constexpr auto guards = []<std::size_t... index>(std::index_sequence<index...>) {
  return std::array{&guard<index>...};
}
(std::make_index_sequence<most_callbacks>());

Callback* callback_for(Address function, Convention convention, const Origin& origin) {
  const Guard guard(lock);
  for (Callback& known : std::span(callbacks).first(callback_count)) {
    if (known.function == function && known.convention == convention &&
        known.registered.site == origin.site)
      return &known;
  }
  if (function == 0 || callback_count == most_callbacks) return nullptr;
  Callback& callback = callbacks[callback_count++];
  callback.function = function;
  callback.convention = convention;
  callback.registered = origin;
  return &callback;
}

// What the compiler may assume of a type's address: 1 if it is packed.
Offset alignment_of(const DeclaredType& type) {
  if (type.kind == TypeKind::array) return alignment_of(type.innermost());
  if (type.kind == TypeKind::opaque || type.kind == TypeKind::character || type.size == 0) return 1;
  if (type.kind == TypeKind::complex) return type.size / 2;
  if (type.kind != TypeKind::record) return std::min<Offset>(type.size, alignof(std::max_align_t));
  Offset strictest = 1;
  for (const DeclaredType::Member& member : type.members) {
    const Offset alignment = alignment_of(*member.type);
    if (member.offset % alignment != 0) return 1;
    strictest = std::max(strictest, alignment);
  }
  return type.size % strictest == 0 ? strictest : 1;
}

// A callback that goes through packed types or memcpy may be given any address.
bool has_aligned_loads(const Callback& callback, Offset alignment) {
  const std::vector<const DeclaredType*> pointees = procedure_at(callback.function).pointees;
  return std::any_of(pointees.begin(), pointees.end(),
                     [&](const DeclaredType* type) { return alignment_of(*type) >= alignment; });
}

void check_alignment(Callback& callback, Transfer& operand, const Caller& caller) {
  const auto element =
      span_of(operand.region) ? first_misaligned_element(operand.region) : std::nullopt;
  if (!element) [[likely]]
    return;
  operand.role = Transfer::Role::data;  // The library itself only copies it.
  const Address site = caller.frame.site.return_address;
  if (callback.misaligned_site.exchange(site) != site &&
      has_aligned_loads(callback, element->type->alignment))
    report(describe_misaligned(callback, operand, *element, caller), backtrace(caller.frame));
}

}  // namespace

int create_guarded_operator(Call& call, Address function, Convention convention, const MPI_Op* op,
                            FunctionRef<int(Address guard)> create) {
  Callback* callback = callback_for(function, convention, call.origin());
  catch_crashes();
  const int result =
      create(callback == nullptr ? function
                                 : reinterpret_cast<Address>(guards[callback - callbacks.data()]));
  if (result == MPI_SUCCESS)
    by_operator.find_or_add(key_of(*op), [] { return nullptr; }) = callback;
  return result;
}

void note_reduction(Call& call, MPI_Op op, std::span<Transfer> operands) {
  const std::atomic<Callback*>* known = by_operator.find(key_of(op));
  Callback* callback = known == nullptr ? nullptr : known->load();
  if (callback == nullptr) return;
  const Origin origin = call.origin();
  callback->last_reduction.store(origin.function, std::memory_order_relaxed);
  callback->last_reduction_site.store(origin.site.return_address, std::memory_order_relaxed);
  for (Transfer& operand : operands) {
    if (operand.role == Transfer::Role::operand) check_alignment(*callback, operand, call.caller());
  }
}

}  // namespace mpisan

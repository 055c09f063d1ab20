#include "sanitizer/debuginfo/lost_buffer.h"

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;

bool is_lost(const Local& local) {
  const Type& type = *local.type;
  return !local.location && (local.language == Language::fortran
                                 ? type.kind == Kind::descriptor && type.owns_outside_memory
                                 : type.kind == Kind::pointer);
}

// Null if there are two, of an inlined function and of its caller.
const Local* local_named(const Scope& scope, std::string_view name) {
  const Local* only = nullptr;
  for (const Local& local : scope.locals) {
    if (!local.is_in_scope || local.name != name) continue;
    if (only != nullptr) return nullptr;
    only = &local;
  }
  return only;
}

// The name in "name" or, in Fortran, "name(subscripts)". Empty for any other expression.
std::string_view sole_name(std::string_view argument, Language language) {
  const std::vector<std::string_view> names = identifiers_in(argument);
  if (names.empty() || !argument.starts_with(names.front())) return "";
  const std::string_view rest = argument.substr(names.front().size());
  const bool is_subscripted =
      language == Language::fortran && rest.starts_with('(') && rest.find(')') + 1 == rest.size();
  return rest.empty() || is_subscripted ? names.front() : "";
}

bool has_one_buffer(std::string_view function) {
  for (const std::string_view ending : {"send", "recv", "bcast", "send_init", "recv_init"})
    if (function.ends_with(ending)) return !function.ends_with("sendrecv");
  return false;
}

// Whether Fortran passes this argument without a temporary on the heap, and from a known place.
bool is_harmless(const Scope& scope, std::string_view argument) {
  const std::vector<std::string_view> names = identifiers_in(argument);
  const bool is_scalar = std::all_of(names.begin(), names.end(), [&](std::string_view name) {
    const Local* local = local_named(scope, name);
    return local != nullptr && local->type->kind != Kind::opaque &&
           local->type->kind < Kind::pointer;
  });
  if (is_scalar) return !argument.starts_with('[') && !argument.starts_with("(/");
  const std::string_view name = sole_name(argument, Language::fortran);
  if (name != argument) return name == "size";
  const Local* local = local_named(scope, name);
  return local == nullptr || (local->type->is_size_known && local->type->kind != Kind::pointer);
}

}  // namespace

const Local* lost_buffer_of(const Scope& scope) {
  if (std::none_of(scope.locals.begin(), scope.locals.end(), is_lost)) return nullptr;
  const std::optional<MpiCall> call = mpi_call_in(scope.statement(), scope.language);
  if (!call) return nullptr;
  const auto lost_local_in = [&](std::string_view argument) {
    const Local* local = local_named(scope, sole_name(argument, scope.language));
    return local != nullptr && is_lost(*local) ? local : nullptr;
  };
  if (has_one_buffer(call->function)) return lost_local_in(call->arguments.front());
  if (scope.language != Language::fortran) return nullptr;
  const Local* found = nullptr;
  for (const std::string& argument : call->arguments) {
    const Local* lost = lost_local_in(argument);
    if (lost != nullptr ? found != nullptr : !is_harmless(scope, argument)) return nullptr;
    if (lost != nullptr) found = lost;
  }
  return found;
}

}  // namespace mpisan

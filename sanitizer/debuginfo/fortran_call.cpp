#include "sanitizer/debuginfo/fortran_call.h"

#include <charconv>

#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/scope.h"

namespace mpisan {
namespace {

constexpr std::size_t none = std::string_view::npos;

// Other compilers do not record whether they were told to widen their integers.
bool has_narrow_default_integers(const Scope& scope) {
  const std::string_view producer = scope.unit.text(DW_AT_producer);
  return producer.starts_with("GNU Fortran") && producer.find(" -g") != none &&
         producer.find("integer-8") == none;
}

// Where procedures are inlined, the name may be declared more than once.
bool is_narrow_variable(const Scope& scope, std::string_view name) {
  bool is_declared = false;
  for (const Local& local : scope.locals) {
    if (local.name != name) continue;
    if (local.type->size != 4 || local.type->kind != DeclaredType::Kind::signed_integer)
      return false;
    is_declared = is_declared || local.is_in_scope;
  }
  return is_declared;
}

bool is_narrow_expression(const Scope& scope, std::string_view text) {
  if (text.empty() || !has_narrow_default_integers(scope)) return false;
  // With the names taken out, a kind or a real constant leaves some other character behind.
  std::string rest(text);
  for (const std::string_view name : identifiers_in(text)) {
    if (!is_narrow_variable(scope, name)) return false;
    rest.replace(name.data() - text.data(), name.size(), name.size(), '0');
  }
  return rest.find_first_not_of("0123456789+-*/()") == none;
}

std::optional<std::int64_t> literal_of(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<FortranCall> fortran_call_at(Site site, std::string_view function) {
  const DebuginfoGuard guard;
  const Scope& scope = Scope::at(site);
  if (!scope.unit || scope.language != Language::fortran) return std::nullopt;
  const std::optional<MpiCall> written = mpi_call_in(scope.statement(), Language::fortran);
  if (!written || written->function != lower_case(function)) return std::nullopt;

  FortranCall call;
  for (const std::string& text : written->arguments) {
    // Keywords reorder the arguments. A comma or a bracket in a string splits them wrongly.
    const auto count = [&](char letter) { return std::count(text.begin(), text.end(), letter); };
    if (count('=') > 0 || count('\'') % 2 != 0 || count('"') % 2 != 0 || count('[') != count(']'))
      return std::nullopt;
    if (!text.empty())
      call.arguments.push_back({text, literal_of(text), is_narrow_expression(scope, text)});
  }
  return call;
}

bool may_use_macros(Site site) {
  const DebuginfoGuard guard;
  const Scope& scope = Scope::at(site);
  return !scope.unit ||
         may_define_macros(line_of_code(scope.unit, site.return_address - 1 - scope.module->bias));
}

bool was_compiled_with(Site site, std::string_view flag) {
  const DebuginfoGuard guard;
  const Scope& scope = Scope::at(site);
  return scope.unit && scope.unit.text(DW_AT_producer).find(flag) != none;
}

}  // namespace mpisan

// What the compiler would have refused, had it known the function's interface.

#include <fmt/core.h>

#include "fortran/arguments.h"
#include "fortran/declaration.h"
#include "runtime/library/library.h"
#include "sanitizer/debuginfo/fortran_call.h"
#include "sanitizer/debuginfo/notation.h"
#include "sanitizer/memory/place.h"
#include "sanitizer/process/peek.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"

namespace mpisan::fortran {
namespace {

constexpr Offset wide = 8;
constexpr const char* interface_advice = "; with 'use mpi_f08' the compiler checks this";

// Whether it is missing. The library would store through whatever was left in its place.
bool check_ierror(const Arguments& arguments, const std::optional<FortranCall>& source) {
  const Caller& caller = arguments.caller;
  const Address ierror = arguments.words[arguments.signature.size()];
  const bool is_one_short = source && source->arguments.size() == arguments.signature.size();
  const bool is_ignored = ierror == 0 && is_open_mpi;
  const auto place = place_of(ierror, caller.stack_limit);
  const bool is_wild = !is_ignored && (place ? !place->is_writable : !peek_word(ierror));
  if (!is_wild && !(is_one_short && !may_use_macros(caller.frame.site))) return false;
  report({Kind::invalid_argument,
          is_ignored ? Severity::error : Severity::fatal,
          fmt::format("{} is called without {} ierror argument", caller.function,
                      is_one_short ? "its" : "a valid"),
          {{"cause", is_one_short
                         ? fmt::format("it takes {}, but is given {}, so the library would store "
                                       "its error code at a stray address",
                                       arguments.signature.size() + 1, source->arguments.size())
                         : fmt::format("its last argument, at {:#x}, is no variable: probably an "
                                       "argument is missing",
                                       static_cast<std::uint64_t>(ierror))},
           {"fix", "end the call with an integer variable: only 'use mpi_f08' makes it optional"}}},
         backtrace(caller.frame));
  return true;
}

const char* kind_of(Letter letter) {
  switch (letter) {
    case Letter::address:
    case Letter::address_result:
      return "MPI_ADDRESS_KIND";
    case Letter::offset:
    case Letter::offset_result:
      return "MPI_OFFSET_KIND";
    case Letter::large_count:
    case Letter::large_count_result:
      return "MPI_COUNT_KIND";
    default:
      return nullptr;
  }
}

struct NarrowInteger {
  std::string name;
  std::string type;
  bool is_variable = false;
};

std::optional<NarrowInteger> find_narrow(Address address, const FortranCall::Argument* written,
                                         const Caller& caller) {
  const Buffer argument = identify_buffer("", address, caller.frame);
  if (const auto leaf = integer_of_other_size(argument, wide); leaf && leaf->type->size < wide) {
    // Fortran 77 has no kinds, and makes do with a whole array of two.
    const bool may_be_pair = leaf->array == Range::sized(address, wide) &&
                             (written == nullptr || !written->text.ends_with(')'));
    if (may_be_pair) return std::nullopt;
    return NarrowInteger{designator(*argument.variable, address), leaf->type->name, true};
  }
  if (written == nullptr) return std::nullopt;
  const bool reads_otherwise = written->literal && peek_word(address) != written->literal;
  if (!reads_otherwise && !written->is_narrow_integer) return std::nullopt;
  return NarrowInteger{written->text, "a default integer", false};
}

void check_kind(const Arguments& arguments, std::size_t index,
                const FortranCall::Argument* written) {
  const Caller& caller = arguments.caller;
  const char* kind = kind_of(arguments.letter(index));
  const Address address = arguments.words[index];
  const auto narrow = kind == nullptr ? std::nullopt : find_narrow(address, written, caller);
  if (!narrow) return;
  const bool is_result = std::isupper(static_cast<unsigned char>(arguments.signature[index])) != 0;
  const std::string fix = narrow->is_variable || is_result
                              ? fmt::format("declare it as integer({})", kind)
                          : written->literal ? fmt::format("write {}_{}", narrow->name, kind)
                                             : fmt::format(
                                                   "compute it in that kind, starting from "
                                                   "int(..., {})",
                                                   kind);
  report({Kind::type_mismatch,
          is_result ? Severity::fatal : Severity::error,
          fmt::format("{} {} its argument {} as integer({}), but '{}' is {}", caller.function,
                      is_result ? "writes" : "reads", index + 1, kind, narrow->name, narrow->type),
          {{"cause", is_result ? "the result's upper half would overwrite what follows it"
                               : fmt::format("what follows it in memory becomes its upper half, so "
                                             "that the library reads {}",
                                             peek_word(address).value_or(0))},
           {"fix", fix + interface_advice}}},
         backtrace(caller.frame));
}

}  // namespace

void check_implicit_interface(const Arguments& arguments) {
  const Caller& caller = arguments.caller;
  const std::optional<FortranCall> source = fortran_call_at(caller.frame.site, caller.function);
  if (check_ierror(arguments, source)) return;
  const bool is_aligned = source && source->arguments.size() == arguments.signature.size() + 1;
  for (std::size_t index = 0; index < arguments.signature.size(); ++index)
    check_kind(arguments, index, is_aligned ? &source->arguments[index] : nullptr);
}

}  // namespace mpisan::fortran

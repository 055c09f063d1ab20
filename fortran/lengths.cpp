// Bindings copy statuses and arrays of handles, so the C entry points see only the copies.

#include <fmt/core.h>

#include "fortran/arguments.h"
#include "fortran/declaration.h"
#include "sanitizer/report/reporter.h"
#include "sanitizer/stack/stack.h"

namespace mpisan::fortran {
namespace {

constexpr Offset integer_size = sizeof(MPI_Fint);
constexpr Offset status_size = sizeof(MPI_Status);

struct Need {
  const char* argument;
  Offset bytes;
  std::string declaration;
};

std::optional<Need> need_of(Letter letter, Address address, Count count) {
  const auto integers = [&](const char* argument) {
    return Need{argument, count * integer_size, fmt::format("dimension({})", count)};
  };
  // MPICH learns its sentinels' addresses in the first call from Fortran.
  const auto may_be = [&](const MPI_Fint* sentinel) {
    return sentinel == nullptr || address == address_of(sentinel);
  };
  switch (letter) {
    case Letter::status:
      if (may_be(MPI_F_STATUS_IGNORE) || may_be(MPI_F_STATUSES_IGNORE)) return std::nullopt;
      return Need{"status", status_size, "integer, dimension(MPI_STATUS_SIZE)"};
    case Letter::statuses:
      if (may_be(MPI_F_STATUSES_IGNORE)) return std::nullopt;
      return Need{"array_of_statuses", count * status_size,
                  fmt::format("integer, dimension(MPI_STATUS_SIZE, {0}), or as {0} of "
                              "type(MPI_Status); or pass MPI_STATUSES_IGNORE",
                              count)};
    case Letter::requests:
      return integers("array_of_requests");
    case Letter::indices:
      return integers("array_of_indices");
    case Letter::datatypes:
      return integers("array_of_types");
    default:
      return std::nullopt;
  }
}

// The object is the limit, but the neighbours of a lone integer are never meant to be its status.
std::optional<Address> end_of(const Buffer& buffer, Letter letter) {
  const std::optional<Variable>& variable = buffer.variable;
  if (letter == Letter::status && variable && !variable->is_pointee && variable->aliases.empty()) {
    const Leaf leaf = leaf_of(*variable, buffer.address);
    if (leaf.type != nullptr && leaf.type == variable->element) return leaf.array.end;
  }
  return buffer.object ? std::optional(buffer.object->bytes.end) : std::nullopt;
}

void check_length(const Need& need, const Buffer& buffer, Letter letter, const Caller& caller) {
  const std::optional<Address> end = end_of(buffer, letter);
  if (!end || buffer.address + need.bytes <= *end) return;
  const Offset room = *end - buffer.address;
  const bool is_read =
      letter == Letter::datatypes || std::string_view(caller.function).starts_with("MPI_Get_");
  report({Kind::buffer_overflow,
          Severity::fatal,
          fmt::format("{} {} {} past the end of {}", caller.function, is_read ? "reads" : "writes",
                      bytes_text(need.bytes - room), name_of(buffer)),
          {buffer_note(buffer),
           {"cause", fmt::format("{} needs {} integers, but there is room for {}", need.argument,
                                 need.bytes / integer_size, room / integer_size)},
           {"fix", fmt::format("declare it as {}", need.declaration)}}},
         backtrace(caller.frame));
}

}  // namespace

void check_lengths(const Arguments& arguments) {
  Count count = 0;
  for (std::size_t index = 0; index < arguments.signature.size(); ++index) {
    const Letter letter = arguments.letter(index);
    const Address address = arguments.words[index];
    if (letter == Letter::count) count = arguments.integer(index);
    if (const auto need = need_of(letter, address, count); need && need->bytes > 0) {
      check_length(*need, identify_buffer(need->argument, address, arguments.caller.frame), letter,
                   arguments.caller);
    }
  }
}

}  // namespace mpisan::fortran

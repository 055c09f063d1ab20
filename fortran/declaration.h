#pragma once

#include <optional>

#include "sanitizer/buffer/buffer.h"
#include "sanitizer/declared/declared_array.h"

namespace mpisan::fortran {

inline Leaf leaf_of(const Variable& variable, Address address) {
  if (variable.element->size <= 0 || !variable.bytes.contains(address)) return {};
  return DeclaredArray{variable.element, variable.bytes}.leaf_at(address);
}

// The integer that is declared at the argument's address, if every declaration of that memory
// makes it an integer of another size than `wanted`.
inline std::optional<Leaf> integer_of_other_size(const Buffer& argument, Offset wanted) {
  if (!argument.variable || argument.variable->is_type_in_doubt) return std::nullopt;
  const auto differs = [&](const Variable& variable) {
    const DeclaredType* type = leaf_of(variable, argument.address).type;
    return type != nullptr && type->kind == DeclaredType::Kind::signed_integer &&
           type->size != wanted;
  };
  const std::vector<Variable>& aliases = argument.variable->aliases;
  if (!differs(*argument.variable) || !std::all_of(aliases.begin(), aliases.end(), differs))
    return std::nullopt;
  return leaf_of(*argument.variable, argument.address);
}

}  // namespace mpisan::fortran

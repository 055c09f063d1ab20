#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sanitizer/debuginfo/variable.h"

// How each language writes the parts of a variable.
namespace mpisan {

// The part of `variable` at `address`, in its language's notation: "particles(8)%mass".
std::string designator(const Variable& variable, Address address);

// The variable's type with its shape: "double[4][6]", "real(8), dimension(0:7, 0:5)".
std::string declaration_text(const Variable& variable);

// Of the array's element number `index`, counted from 0 in memory order: "[2][5]" or "(6, 3)".
std::string subscripts(const std::vector<Dimension>& shape, Count index, Language language);

std::string with_member(const std::string& object, std::string_view member, bool through_pointer,
                        Language language);

// `object`, which is of `type`, followed by the members and subscripts that lead to `offset`.
std::string with_parts(std::string object, const DeclaredType& type, Offset offset,
                       Language language);

// The dimensions of `type`, slowest first. Empty if it is no array.
std::vector<Dimension> fixed_shape_of(const DeclaredType& type);

std::string type_text(const DeclaredType& element, const std::vector<Dimension>& shape,
                      Language language);

}  // namespace mpisan

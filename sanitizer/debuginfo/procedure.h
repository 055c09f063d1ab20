#pragma once

#include <string>
#include <vector>

#include "sanitizer/debuginfo/declared_type.h"
#include "sanitizer/debuginfo/language.h"

namespace mpisan {

// What the debug information says of a function that is known only by its address.
struct Procedure {
  struct Parameter {
    enum class Passing : std::uint8_t { unknown, value, reference, descriptor };

    std::string name;
    const DeclaredType* type = nullptr;
    Passing passing = Passing::unknown;
  };

  Language language = Language::unknown;
  std::vector<Parameter> parameters;
  // The elements that its first two parameters, and its local pointers, are declared to lead to.
  std::vector<const DeclaredType*> pointees;
};

// Empty of parameters without debug information. Slow.
Procedure procedure_at(Address entry);

}  // namespace mpisan

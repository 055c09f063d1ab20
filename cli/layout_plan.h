#pragma once

#include <string>
#include <vector>

#include "sanitizer/debuginfo/records.h"

namespace mpisan {

// One MPI_Type_create_struct, resized to its record's size.
struct StructPlan {
  struct Entry {
    const DeclaredType::Member* member = nullptr;
    Count length = 0;
    std::string datatype;    // A predefined one, or the function of an earlier plan.
    bool is_nested = false;  // It is the latter.
  };

  const DeclaredType* record = nullptr;
  std::string function;  // The name of the function that builds it.
  std::vector<Entry> entries{};
  std::vector<const DeclaredType::Member*> left_out{};  // They lead to other memory.
};

// The plans for the records inside `record`, each once, and then its own.
std::vector<StructPlan> plan_datatypes(const DeclaredType& record, Language code_language);

// `can_name_members`: the record is C's, so that offsetof and sizeof can stand for the numbers.
std::string c_code(const StructPlan& plan, bool can_name_members);
std::string fortran_code(const StructPlan& plan);

}  // namespace mpisan

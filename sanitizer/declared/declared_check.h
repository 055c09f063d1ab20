#pragma once

#include <optional>

#include "sanitizer/debuginfo/variable.h"
#include "sanitizer/report/finding.h"
#include "sanitizer/transfer/transfer.h"

// Holds a transfer against the declaration of the variable behind its buffer.
namespace mpisan {

// The verdict afresh: an extent-mismatch or a type-mismatch, with the notes that explain it.
// They are labelled "first bad", "cause", "" (a picture) and "fix".
std::optional<Finding> check_declaration(const Transfer& transfer, const Caller& caller,
                                         const Variable& variable);

}  // namespace mpisan

#pragma once

#include <optional>

#include "sanitizer/typemap/typemap.h"

// A datatype's bounds by three sets of rules, each from its own opinions of the datatype's parts
// and never from what the running library says of the whole. Empty if a bound overflows.
namespace mpisan {

using Opinion = ExtentReview::Opinion;

std::optional<Opinion> bounds_by_standard(const Typemap& type);
std::optional<Opinion> bounds_in_open_mpi(const Typemap& type);  // As of 4.1.
std::optional<Opinion> bounds_in_mpich(const Typemap& type);     // As of 4.0.

}  // namespace mpisan

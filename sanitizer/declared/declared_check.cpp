#include "sanitizer/declared/declared_check.h"

namespace mpisan {

Address anchor_of(const Transfer& transfer) {
  return transfer.region.origin + transfer.region.type->true_span.begin;
}

DeclaredVerdict screen_declaration(const Transfer&, const Caller&, std::optional<Range>) {
  return {};
}

std::optional<Finding> check_declaration(const Transfer&, const Caller&, const Variable&) {
  return std::nullopt;
}

}  // namespace mpisan

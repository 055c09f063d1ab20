#include "sanitizer/one_sided/signatures.h"

#include <fmt/core.h>

#include "sanitizer/base/text.h"
#include "sanitizer/buffer/buffer.h"
#include "sanitizer/declared/compare.h"
#include "sanitizer/exchange/outline.h"

namespace mpisan {
namespace {

Note side_note(const Side& side) {
  Note note = datatype_note(side.region);
  note.label = side.name;
  return note;
}

Finding describe_mismatch(const char* function, const Side& source, const Side& destination,
                          const std::string& cause) {
  return {Kind::signature_mismatch,
          Severity::error,
          fmt::format("{}'s {} data does not match its {} datatype", function, source.name,
                      destination.name),
          {side_note(source),
           side_note(destination),
           {"cause", cause},
           {"fix", "give both ends counts and datatypes that describe the same elements"}}};
}

// A window of bytes is often addressed as MPI_CHAR.
bool is_raw(const Typemap& type) {
  return type.uniform != nullptr && stands_for_bytes(*type.uniform);
}

std::optional<Difference> difference_of(const Region& from, const Region& to) {
  if (plainly_agree(*from.type, *to.type) || is_raw(*from.type) || is_raw(*to.type))
    return std::nullopt;
  return first_difference(outline_of(*from.type), outline_of(*to.type),
                          std::min(from.size(), to.size()));
}

}  // namespace

std::optional<Finding> find_signature_mismatch(const char* function, const Side& source,
                                               const Side& destination) {
  const Region& from = source.region;
  const Region& to = destination.region;
  if (const auto difference = difference_of(from, to);
      difference && !difference->is_only_signedness) {
    return describe_mismatch(
        function, source, destination,
        fmt::format("element {} is {} in the {}, but {} in the {}", difference->element + 1,
                    difference->left, source.name, difference->right, destination.name));
  }
  if (from.size() <= to.size()) return std::nullopt;
  return describe_mismatch(
      function, source, destination,
      fmt::format("the {} has {}, but the {} has room for only {}", source.name,
                  bytes_text(from.size()), destination.name, to.size()));
}

}  // namespace mpisan

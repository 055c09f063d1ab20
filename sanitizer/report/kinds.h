#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mpisan {

enum class Kind : std::uint8_t {
  buffer_overflow,
  invalid_buffer,
  pending_buffer_access,
  pending_buffer_freed,
  buffer_overlap,
  uninitialized_send,
  extent_mismatch,
  type_mismatch,
  misaligned_element,
  nonportable_extent,
  library_extent,
  user_op_misuse,
  signature_mismatch,
  message_truncated,
  collective_mismatch,
  deadlock,
  potential_deadlock,
  window_overflow,
  epoch_violation,
  rma_race,
  invalid_argument,
  invalid_handle,
  request_leak,
  handle_leak,
  missing_finalize,
};

// In the order of Kind.
inline constexpr std::array<std::string_view, 25> kind_names{
    "buffer-overflow",    "invalid-buffer",     "pending-buffer-access", "pending-buffer-freed",
    "buffer-overlap",     "uninitialized-send", "extent-mismatch",       "type-mismatch",
    "misaligned-element", "nonportable-extent", "library-extent",        "user-op-misuse",
    "signature-mismatch", "message-truncated",  "collective-mismatch",   "deadlock",
    "potential-deadlock", "window-overflow",    "epoch-violation",       "rma-race",
    "invalid-argument",   "invalid-handle",     "request-leak",          "handle-leak",
    "missing-finalize",
};

constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

// Letter case and '_' for '-' are forgiven. Throws std::invalid_argument with the nearest name.
Kind kind_named(std::string_view spelling);

class KindSet {
 public:
  // From names with commas between them, or "all". Throws as kind_named() does.
  static KindSet named(std::string_view list);

  bool contains(Kind kind) const { return (bits_ & bit_of(kind)) != 0; }

 private:
  static std::uint64_t bit_of(Kind kind) { return std::uint64_t{1} << static_cast<int>(kind); }

  std::uint64_t bits_ = 0;
};

}  // namespace mpisan

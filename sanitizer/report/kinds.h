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

}  // namespace mpisan

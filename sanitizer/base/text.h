#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mpisan {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string_view base_name(std::string_view path);
std::string_view without_byte_order_mark(std::string_view text);

// "1 byte", "28 bytes".
std::string bytes_text(std::int64_t bytes);

// The pieces between separators, as they stand: "a,,b" has three.
std::vector<std::string_view> split(std::string_view text, char separator);

// The candidate that takes the fewest edits to reach from `name`.
std::string_view nearest_name(std::string_view name,
                              const std::vector<std::string_view>& candidates);

}  // namespace mpisan

#pragma once

#include <string>
#include <string_view>

namespace mpisan {

// Text that stays text in HTML and XML, in an element or in a quoted attribute.
inline std::string escaped(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) {
      result += "&#" + std::to_string(letter) + ';';
    } else {
      // XML has no way to write the other control characters.
      const bool is_control = static_cast<unsigned char>(letter) < ' ';
      result += is_control && letter != '\n' && letter != '\t' ? ' ' : letter;
    }
  }
  return result;
}

}  // namespace mpisan

#include "sanitizer/debuginfo/demangle.h"

#include <cxxabi.h>

#include <cctype>
#include <cstdlib>

namespace mpisan {
namespace {

constexpr std::size_t none = std::string_view::npos;

// Searches backwards from `end` for `wanted`, outside all brackets.
std::size_t rfind_unnested(std::string_view text, char wanted, std::size_t end) {
  int depth = 0;
  for (std::size_t index = end; index-- > 0;) {
    const char letter = text[index];
    if (depth == 0 && letter == wanted) return index;
    if (letter == ')' || letter == '>' || letter == '}') ++depth;
    if (letter == '(' || letter == '<' || letter == '{') --depth;
  }
  return none;
}

std::string_view without_signature(std::string_view name) {
  const std::size_t close = name.rfind(')');
  if (close == none || name.find("::", close) != none) return name;  // A variable.
  name = name.substr(0, rfind_unnested(name, '(', close));
  // Only a template's name starts with its return type.
  if (!name.ends_with('>') || name.find("operator") != none) return name;
  return name.substr(rfind_unnested(name, ' ', name.size()) + 1);
}

std::string demangle_cpp(const std::string& symbol) {
  char* text = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name(text != nullptr ? without_signature(text) : symbol);
  std::free(text);
  return name;
}

// Flang writes "_Q", then each scope's name in lower case after a capital that tells its kind.
std::string demangle_flang(std::string_view symbol) {
  std::string name;
  for (const char letter : symbol.substr(2)) {
    if (std::isupper(static_cast<unsigned char>(letter)) == 0)
      name += letter;
    else if (!name.empty())
      name += "::";
  }
  return name;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  // Compilers number their copies and local names, "solve.constprop.0", and linkers add versions.
  symbol = symbol.substr(0, symbol.find_first_of(".@", 1));
  if (symbol.starts_with("_Z")) return demangle_cpp(std::string(symbol));
  if (symbol.starts_with("_Q")) return demangle_flang(symbol);
  constexpr std::string_view separator = "_MOD_";
  const std::size_t split = symbol.find(separator, 2);
  if (!symbol.starts_with("__") || split == none) return std::string(symbol);
  return std::string(symbol.substr(2, split - 2)) +
         "::" + std::string(symbol.substr(split + separator.size()));
}

}  // namespace mpisan

#include "sanitizer/declared/picture.h"

#include <fmt/core.h>

#include <cctype>

#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

constexpr Offset max_before_focus = 48;
constexpr Offset after_focus = 16;

// Each part starts with a letter and goes on in dashes; dots are bytes that belong to no part.
char memory_cell(const DeclaredArray& declared, Address byte) {
  if (!declared.bytes.contains(byte)) return ' ';
  const Leaf leaf = declared.leaf_at(byte);
  if (leaf.type == nullptr) return '.';
  if (leaf.bytes.begin != byte) return '-';
  const std::string& name = leaf.member != nullptr ? leaf.member->name : leaf.type->name;
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 ? name[0] : '?';
}

char datatype_cell(const Region& region, Address byte) {
  const std::optional<Element> element = first_element_touching(region, Range::sized(byte, 1));
  if (!element) return '.';
  if (element->bytes.begin != byte) return '-';
  const std::string_view name = element->type->name;
  const std::size_t initial = name.find('_') + 1;
  return initial < name.size() ? static_cast<char>(std::tolower(name[initial])) : '?';
}

bool starts_a_part(char cell) { return cell != '-' && cell != '.' && cell != ' '; }

std::string without_blank_end(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

std::string draw_layouts(const DeclaredArray& declared, const Region& region, Address start,
                         Address focus, std::string_view caption) {
  const bool is_near = focus >= start && focus - start <= max_before_focus;
  const Address first = is_near ? start : focus - max_before_focus / 2;
  std::string ruler;
  std::string memory;
  std::string datatype;
  for (Address byte = first; byte < focus + after_focus; ++byte) {
    memory += memory_cell(declared, byte);
    datatype += datatype_cell(region, byte);
    const std::size_t column = byte - first;
    const bool has_room = ruler.empty() || ruler.size() < column;
    if (has_room && (starts_a_part(memory.back()) || starts_a_part(datatype.back())))
      ruler += std::string(column - ruler.size(), ' ') + std::to_string(byte - start);
  }
  return fmt::format("          {}\nmemory    {}\ndatatype  {}\n          {}^ {}", ruler,
                     without_blank_end(memory), datatype, std::string(focus - first, ' '), caption);
}

}  // namespace mpisan

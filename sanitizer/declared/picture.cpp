#include "sanitizer/declared/picture.h"

#include <fmt/core.h>

#include <cctype>

#include "sanitizer/base/text.h"
#include "sanitizer/typemap/walk.h"

namespace mpisan {
namespace {

constexpr Offset max_before_focus = 48;
constexpr Offset after_focus = 16;

// Spans are offsets from `start`, and may reach out of `window`.
ByteMap::Row memory_row(const DeclaredArray& declared, Range window, Address start) {
  ByteMap::Row row{"memory", {}};
  window = window.intersection(declared.bytes);
  for (Address byte = window.begin; byte < window.end;) {
    const Leaf leaf = declared.leaf_at(byte);
    if (leaf.type != nullptr)
      row.spans.push_back({leaf.bytes.shifted(-start),
                           leaf.member != nullptr ? leaf.member->name : leaf.type->name});
    byte = leaf.bytes.end;
  }
  return row;
}

ByteMap::Row datatype_row(const Region& region, Range window, Address start) {
  ByteMap::Row row{"datatype", {}};
  for (Address byte = window.begin; byte < window.end;) {
    const std::optional<Element> element = first_element_touching(region, Range::sized(byte, 1));
    if (element)
      row.spans.push_back({element->bytes.shifted(-start), std::string(element->type->name)});
    byte = element ? element->bytes.end : byte + 1;
  }
  return row;
}

char initial_of(std::string_view name) {
  if (name.starts_with("MPI_")) return lower_case(name).append("?")[4];
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 ? name[0] : '?';
}

// Each part starts with a letter and goes on in dashes; dots are bytes that belong to no part.
std::string cells_of(const ByteMap::Row& row, Range window) {
  std::string cells(window.size(), '.');
  for (const ByteMap::Span& span : row.spans) {
    const Range shown = span.bytes.intersection(window);
    for (Offset byte = shown.begin; byte < shown.end; ++byte)
      cells[byte - window.begin] = byte == span.bytes.begin ? initial_of(span.name) : '-';
  }
  return cells.erase(cells.find_last_not_of('.') + 1);
}

std::string ruler_of(const ByteMap& map, Range window) {
  std::string ruler;
  for (Offset byte = window.begin; byte < window.end; ++byte) {
    const Offset gap = byte - window.begin - std::ssize(ruler);
    bool starts_a_part = false;
    for (const ByteMap::Row& row : map.rows)
      for (const ByteMap::Span& span : row.spans) starts_a_part |= span.bytes.begin == byte;
    if (starts_a_part && (gap > 0 || ruler.empty()))
      ruler += std::string(gap, ' ') + std::to_string(byte);
  }
  return ruler;
}

}  // namespace

Note draw_layouts(const DeclaredArray& declared, const Region& region, Address start, Address focus,
                  std::string_view caption) {
  const bool is_near = focus >= start && focus - start <= max_before_focus;
  const Range window{is_near ? start : focus - max_before_focus / 2, focus + after_focus};
  const std::optional<Element> bad = first_element_touching(region, Range::sized(focus, 1));
  Note note;
  ByteMap& map = note.drawing.byte_map;
  map = {{memory_row(declared, window, start), datatype_row(region, window, start)},
         (bad ? bad->bytes : Range::sized(focus, 1)).shifted(-start)};
  const Range offsets = window.shifted(-start);
  note.text = fmt::format("{:10}{}\n", "", ruler_of(map, offsets));
  for (const ByteMap::Row& row : map.rows)
    note.text += fmt::format("{:10}{}\n", row.label, cells_of(row, offsets));
  note.text += fmt::format("{:{}}^ {}", "", 10 + focus - window.begin, caption);
  return note;
}

}  // namespace mpisan

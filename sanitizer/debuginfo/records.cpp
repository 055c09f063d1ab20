#include "sanitizer/debuginfo/records.h"

#include <fmt/core.h>

#include <set>

#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/image.h"
#include "sanitizer/debuginfo/type_reader.h"

namespace mpisan {
namespace {

struct Searcher {
  std::string wanted;  // After "::".
  Language language = Language::unknown;
  std::vector<NamedRecord>& found;
  std::set<std::string_view>& names;

  void consider(const Die& die, const std::string& qualified) const {
    Dwarf_Die peeled;
    if (die.name().empty() || dwarf_peel_type(die.raw(), &peeled) != 0) return;
    if (const int tag = Die(peeled).tag(); tag != DW_TAG_structure_type && tag != DW_TAG_class_type)
      return;
    names.insert(die.name());
    if (!qualified.ends_with(wanted) || type_of(die).kind != DeclaredType::Kind::record) return;
    const std::optional<Offset> line = die.constant(DW_AT_decl_line);
    const char* file = dwarf_decl_file(die.raw());
    found.push_back({&type_of(die), language,
                     file != nullptr && line ? fmt::format("{}:{}", base_name(file), *line) : ""});
  }

  void search(const Die& scope, const std::string& prefix, int depth) const {
    if (depth > max_die_depth) return;
    for (const Die& child : scope) {
      const int tag = child.tag();
      const bool is_type =
          tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_typedef;
      if (!is_type && tag != DW_TAG_namespace && tag != DW_TAG_module && tag != DW_TAG_subprogram &&
          tag != DW_TAG_lexical_block)
        continue;
      const std::string qualified =
          child.name().empty() ? prefix : fmt::format("{}::{}", prefix, child.name());
      if (is_type) consider(child, qualified);
      search(child, qualified, depth + 1);
    }
  }
};

}  // namespace

RecordSearch find_records(const std::string& path, std::string_view name) {
  const DebuginfoGuard guard;
  Image image(map_elf(path), path);
  RecordSearch result;
  std::set<std::string_view> names;
  for (const Image::Unit& unit : image.units()) {
    const Die entries = entries_of(unit.die);
    const Language language = entries.language();
    const std::string spelled =
        language == Language::fortran ? lower_case(name) : std::string(name);
    Searcher{"::" + spelled, language, result.found, names}.search(entries, "", 0);
    result.has_debug_information = true;
  }
  result.other_names.assign(names.begin(), names.end());
  return result;
}

}  // namespace mpisan

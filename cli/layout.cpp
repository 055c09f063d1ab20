#include "cli/layout.h"

#include <fmt/core.h>
#include <unistd.h>

#include <set>
#include <stdexcept>

#include "cli/elf_file.h"
#include "cli/layout_plan.h"
#include "cli/process.h"
#include "sanitizer/base/text.h"
#include "sanitizer/debuginfo/notation.h"

namespace mpisan {
namespace {

// "struct atom" and "type(sample)", as reports spell them, name the type too.
std::string_view bare_name(std::string_view type) {
  type = trimmed(type);
  const std::string lower = lower_case(type);
  if (lower.starts_with("type(") && lower.ends_with(')'))
    return trimmed(type.substr(5, type.size() - 6));
  if (lower.starts_with("struct ") || lower.starts_with("class "))
    return trimmed(type.substr(type.find(' ')));
  return type;
}

std::string table_of(const DeclaredType& record, Language language) {
  std::string rows;
  Offset end = 0;
  Offset padding = 0;
  const auto pad_to = [&](Offset offset) {
    if (offset <= end) return;
    rows += fmt::format("{:8}{:8}  (padding)\n", end, offset - end);
    padding += offset - end;
  };
  for (const DeclaredType::Member& member : record.members) {
    pad_to(member.offset);
    const std::string type =
        type_text(member.type->innermost(), fixed_shape_of(*member.type), language);
    rows += fmt::format("{:8}{:8}  {:20} {}\n", member.offset, member.type->size,
                        member.name.empty() ? "(unnamed)" : member.name, type);
    end = std::max(end, member.offset + member.type->size);
  }
  pad_to(record.size);
  return fmt::format("{}: {} bytes, {} of them padding\n{:>8}{:>8}  {:20} type\n{}", record.name,
                     record.size, padding, "offset", "size", "member", rows);
}

std::string describe(const NamedRecord& record, Language code_language) {
  const std::vector<StructPlan> plans = plan_datatypes(*record.type, code_language);
  std::string text;
  for (const StructPlan& plan : plans)
    text.insert(0, table_of(*plan.record, record.language) + "\n");
  if (plans.back().entries.empty())
    return text + "It has no member that a datatype could describe.\n";
  const bool is_fortran = code_language == Language::fortran;
  const bool can_name_members = !is_fortran && record.language == Language::c;
  text += fmt::format("{} The datatype of {}{}.\n", is_fortran ? "!" : "//", record.type->name,
                      can_name_members ? "" : ", with the offsets of this build");
  if (!is_fortran) text += "#include <mpi.h>\n#include <stddef.h>\n";
  for (const StructPlan& plan : plans)
    if (!plan.entries.empty())
      text += "\n" + (is_fortran ? fortran_code(plan) : c_code(plan, can_name_members));
  return text;
}

RecordSearch search(const std::string& program, std::string_view name) {
  // A library, or a program in this folder, need not be executable or on the PATH.
  const std::string path = access(program.c_str(), R_OK) == 0 ? program : require_program(program);
  if (const ElfFile file(path); !file.is_elf() || file.has_section(".rela.debug_info"))
    throw std::runtime_error(
        fmt::format("'{}' is not a linked program or shared library", program));
  RecordSearch records = find_records(path, name);
  if (!records.has_debug_information)
    throw std::runtime_error(
        fmt::format("'{}' has no debug information: build it with -g", program));
  if (!records.found.empty()) return records;
  const std::string hint =
      records.other_names.empty()
          ? ""
          : fmt::format("; the nearest name is '{}'", nearest_name(name, records.other_names));
  throw std::runtime_error(
      fmt::format("no variable of '{}' has a struct or derived type '{}'{}", program, name, hint));
}

}  // namespace

std::string layout_of(const std::string& program, const std::string& type,
                      const std::string& language) {
  std::string text;
  std::set<std::string> seen;
  for (const NamedRecord& record : search(program, bare_name(type)).found) {
    const bool is_fortran =
        language.empty() ? record.language == Language::fortran : language == "fortran";
    if (!seen.insert(table_of(*record.type, record.language)).second) continue;
    if (!text.empty())
      text += fmt::format("\nAnother type of that name has a layout of its own{}:\n",
                          record.declared_at.empty() ? "" : ", at " + record.declared_at);
    text += describe(record, is_fortran ? Language::fortran : Language::c);
  }
  return text;
}

}  // namespace mpisan

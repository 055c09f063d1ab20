#include "cli/layout_plan.h"

#include <fmt/core.h>

#include <cctype>

#include "sanitizer/declared/mpi_names.h"

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;

// Wrappers such as std::array and std::complex need no datatype of their own.
const DeclaredType& unwrapped(const DeclaredType& type) {
  const DeclaredType& element = type.innermost();
  const bool is_wrapper = element.kind == Kind::record && !element.owns_outside_memory &&
                          element.members.size() == 1 &&
                          element.members[0].type->size == element.size;
  return is_wrapper ? unwrapped(*element.members[0].type) : element;
}

std::string function_name(std::string_view type_name, const std::vector<StructPlan>& earlier) {
  constexpr std::size_t longest = 40;  // Fortran allows 63 characters in all.
  for (const std::string_view keyword : {"struct ", "type("})
    if (type_name.starts_with(keyword)) type_name.remove_prefix(keyword.size());
  std::string name = "make_";
  for (const char letter : type_name.substr(0, longest))
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0)
      name += static_cast<char>(std::tolower(letter));
    else if (name.back() != '_')
      name += '_';
  name += name.back() == '_' ? "type" : "_type";
  const bool is_taken = std::any_of(earlier.begin(), earlier.end(),
                                    [&](const StructPlan& plan) { return plan.function == name; });
  return is_taken ? fmt::format("{}{}", name, earlier.size()) : name;
}

// Returns the index of the record's plan.
std::size_t add_plan(const DeclaredType& record, Language language,
                     std::vector<StructPlan>& plans) {
  for (std::size_t index = 0; index < plans.size(); ++index)
    if (plans[index].record == &record) return index;
  StructPlan plan{&record, ""};
  for (const DeclaredType::Member& member : record.members) {
    const DeclaredType& element = unwrapped(*member.type);
    const Offset size = member.type->size;
    if (size == 0) continue;
    if (element.kind == Kind::pointer || element.kind == Kind::descriptor ||
        element.owns_outside_memory) {
      plan.left_out.push_back(&member);
    } else if (element.kind == Kind::record) {
      const StructPlan& nested = plans[add_plan(element, language, plans)];
      if (nested.entries.empty())
        plan.left_out.push_back(&member);
      else
        plan.entries.push_back({&member, size / element.size, nested.function, true});
    } else {
      const std::string name(mpi_name_of(element, language));
      const bool is_counted_in_bytes = name.empty() || element.kind == Kind::character;
      plan.entries.push_back({&member, is_counted_in_bytes ? size : size / element.size,
                              name.empty() ? "MPI_BYTE" : name});
    }
  }
  plan.function = function_name(record.name, plans);
  plans.push_back(std::move(plan));
  return plans.size() - 1;
}

std::string left_out_comments(const StructPlan& plan, std::string_view comment) {
  std::string text;
  for (const DeclaredType::Member* member : plan.left_out)
    text += fmt::format("  {} '{}' is left out: its data lies elsewhere.\n", comment, member->name);
  return text;
}

}  // namespace

std::vector<StructPlan> plan_datatypes(const DeclaredType& record, Language code_language) {
  std::vector<StructPlan> plans;
  add_plan(record, code_language, plans);
  return plans;
}

std::string c_code(const StructPlan& plan, bool can_name_members) {
  const std::string& record = plan.record->name;
  const bool is_named = can_name_members && record != "struct";
  std::string lengths;
  std::string offsets;
  std::string types;
  std::string frees;
  for (const StructPlan::Entry& entry : plan.entries) {
    const DeclaredType::Member& member = *entry.member;
    const char* separator = lengths.empty() ? "" : ", ";
    lengths += fmt::format("{}{}", separator, entry.length);
    offsets += is_named && !member.name.empty() && member.type->name != "bit-field"
                   ? fmt::format("      offsetof({}, {}),\n", record, member.name)
                   : fmt::format("      {},  // {}\n", member.offset,
                                 member.name.empty() ? member.type->name : member.name);
    types += fmt::format("{}{}{}", separator, entry.datatype, entry.is_nested ? "()" : "");
    if (entry.is_nested)
      frees += fmt::format("  MPI_Type_free(&types[{}]);\n", &entry - plan.entries.data());
  }
  return fmt::format(
      R"(MPI_Datatype {function}(void) {{
{comments}  int lengths[] = {{{lengths}}};
  MPI_Aint offsets[] = {{
{offsets}  }};
  MPI_Datatype types[] = {{{types}}};
  MPI_Datatype members, datatype;
  MPI_Type_create_struct({count}, lengths, offsets, types, &members);
  MPI_Type_create_resized(members, 0, {size}, &datatype);
  MPI_Type_commit(&datatype);
  MPI_Type_free(&members);
{frees}  return datatype;
}}
)",
      fmt::arg("function", plan.function), fmt::arg("comments", left_out_comments(plan, "//")),
      fmt::arg("lengths", lengths), fmt::arg("offsets", offsets), fmt::arg("types", types),
      fmt::arg("count", plan.entries.size()), fmt::arg("frees", frees),
      fmt::arg("size",
               is_named ? fmt::format("sizeof({})", record) : std::to_string(plan.record->size)));
}

std::string fortran_code(const StructPlan& plan) {
  std::string members = left_out_comments(plan, "!");
  std::string frees;
  int index = 0;
  for (const StructPlan::Entry& entry : plan.entries) {
    ++index;
    const Offset offset = entry.member->offset;
    members += fmt::format("  lengths({0}) = {1}; offsets({0}) = {2}{3}; ", index, entry.length,
                           offset, offset > INT32_MAX ? "_MPI_ADDRESS_KIND" : "");
    members += entry.is_nested ? fmt::format("call {}(types({}))", entry.datatype, index)
                               : fmt::format("types({}) = {}", index, entry.datatype);
    members += fmt::format("  ! {}\n", entry.member->name);
    if (entry.is_nested) frees += fmt::format("  call MPI_Type_free(types({}), ierror)\n", index);
  }
  return fmt::format(R"(subroutine {function}(datatype)
  use mpi  ! With mpi_f08, declare datatype, types and members as type(MPI_Datatype).
  implicit none
  integer, intent(out) :: datatype
  integer :: types({count}), members
  integer :: lengths({count}), ierror
  integer(MPI_ADDRESS_KIND) :: offsets({count})
{members}  call MPI_Type_create_struct({count}, lengths, offsets, types, members, ierror)
  call MPI_Type_create_resized(members, 0_MPI_ADDRESS_KIND, {size}_MPI_ADDRESS_KIND, datatype, ierror)
  call MPI_Type_commit(datatype, ierror)
  call MPI_Type_free(members, ierror)
{frees}end subroutine
)",
                     fmt::arg("function", plan.function), fmt::arg("count", plan.entries.size()),
                     fmt::arg("members", members), fmt::arg("size", plan.record->size),
                     fmt::arg("frees", frees));
}

}  // namespace mpisan

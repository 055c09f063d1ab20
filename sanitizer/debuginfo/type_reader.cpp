#include "sanitizer/debuginfo/type_reader.h"

#include <fmt/core.h>

#include <deque>
#include <map>

#include "sanitizer/base/immortal.h"

namespace mpisan {
namespace {

using Kind = DeclaredType::Kind;

constexpr Offset pointer_size = sizeof(Address);

const Type& read_type(const Die& die, int depth);

const Type& keep(Type type) {
  static Immortal<std::deque<Type>> all;
  return all->emplace_back(std::move(type));
}

Type named(Kind kind, std::string_view name, std::optional<Offset> size) {
  Type type;
  type.kind = kind;
  type.name = name;
  type.is_size_known = size && *size >= 0 && *size < max_object_size;
  type.size = type.is_size_known ? *size : 0;
  return type;
}

Type opaque(std::string_view name, std::optional<Offset> size = std::nullopt) {
  return named(Kind::opaque, name, size);
}

Kind kind_of_encoding(Offset encoding, Offset size) {
  switch (encoding) {
    case DW_ATE_float:
      return Kind::floating;
    case DW_ATE_complex_float:
      return Kind::complex;
    case DW_ATE_boolean:
      return Kind::logical;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return size == 1 ? Kind::character : Kind::signed_integer;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
      return size == 1 ? Kind::character : Kind::unsigned_integer;
    default:
      return Kind::opaque;
  }
}

Type read_base(const Die& die) {
  Type type = opaque(die.name(), die.constant(DW_AT_byte_size));
  const Offset encoding = die.constant(DW_AT_encoding).value_or(0);
  if (type.size > 0) type.kind = kind_of_encoding(encoding, type.size);
  type.has_either_sign = encoding == DW_ATE_UTF || type.name == "wchar_t";
  constexpr std::string_view keyword = "kind=";
  if (const std::size_t at = type.name.find(keyword); at != std::string::npos)
    type.name.erase(at, keyword.size());
  if (die.unit().text(DW_AT_producer).find("flang") == std::string_view::npos) return type;
  // flang calls whatever it cannot describe, such as a derived type, a default integer.
  if (type.kind == Kind::signed_integer && type.size == 4) return opaque("of an unknown type");
  if (type.name.find_first_of("(*") == std::string::npos)
    type.name += fmt::format("({})", type.kind == Kind::complex ? type.size / 2 : type.size);
  return type;
}

std::string spelled_name(const Die& die, std::string_view c_keyword) {
  if (die.name().empty()) return std::string(c_keyword);
  switch (die.language()) {
    case Language::fortran:
      return fmt::format("type({})", die.name());
    case Language::cpp:
      return std::string(die.name());
    default:
      return fmt::format("{} {}", c_keyword, die.name());
  }
}

Type read_enumeration(const Die& die) {
  Type type = opaque(spelled_name(die, "enum"), die.constant(DW_AT_byte_size));
  if (type.size > 0) type.kind = kind_of_encoding(DW_ATE_signed, type.size);
  type.has_either_sign = true;
  return type;
}

// Its target is read when it is followed: that ends cycles, and keeps most types unread.
Type read_pointer(const Die& die, int depth) {
  Dwarf_Die peeled;
  const Die target =
      die.type() && dwarf_peel_type(die.type().raw(), &peeled) == 0 ? Die(peeled) : Die();
  Type type = named(Kind::pointer, target ? "pointer" : "void*", pointer_size);
  if (target.tag() == DW_TAG_base_type || target.tag() == DW_TAG_pointer_type) {
    type.element = &read_type(target, depth + 1);
    if (type.element->name != "pointer") type.name = type.element->name + "*";
  } else if (!target.name().empty()) {
    type.name = spelled_name(target, "struct") + "*";
  }
  if (die.language() == Language::fortran) type.name = "pointer or allocatable";
  type.die = die.type();
  type.leads_elsewhere = true;
  return type;
}

Type array_of(const Type& element, std::optional<Count> length, Count first_index) {
  const bool is_fixed = length && *length >= 0 && element.is_size_known &&
                        *length < max_object_size / std::max<Offset>(element.size, 1);
  Type type = named(Kind::array, element.name + "[]",
                    is_fixed ? std::optional(*length * element.size) : std::nullopt);
  type.element = &element;
  type.length = length && *length > 0 && *length < max_object_size ? *length : 0;
  type.first_index = first_index;
  type.leads_elsewhere = element.leads_elsewhere;
  type.holds_an_owner = element.holds_an_owner;
  return type;
}

Type read_array(const Die& die, int depth) {
  const Type* element = &read_type(die.type(), depth + 1);
  if (die.has(DW_AT_data_location)) {
    const bool is_allocatable = die.has(DW_AT_allocated);
    Type type =
        named(Kind::descriptor, element->name + (is_allocatable ? ", allocatable" : ", pointer"),
              std::nullopt);
    type.size = pointer_size;
    type.element = element;
    type.die = die;
    type.leads_elsewhere = true;
    type.holds_an_owner = type.owns_outside_memory = is_allocatable;
    return type;
  }
  const std::vector<Die> dimensions = dimensions_of(die);
  if (dimensions.empty() || die.has(DW_AT_byte_stride)) return opaque("array");
  for (const Die& dimension : dimensions) {
    if (dimension.has(DW_AT_byte_stride)) return opaque("array");
    const std::optional<Offset> first = dimension.has(DW_AT_lower_bound)
                                            ? dimension.constant(DW_AT_lower_bound)
                                            : Offset{die.language() == Language::fortran};
    const std::optional<Offset> last = dimension.constant(DW_AT_upper_bound);
    std::optional<Count> length = dimension.constant(DW_AT_count);
    if (Offset difference = 0; first && last && !__builtin_sub_overflow(*last, *first, &difference))
      length = std::min(difference, max_object_size) + 1;
    Type level = array_of(*element, length, first.value_or(1));
    level.die = dimension;
    element = &keep(std::move(level));
  }
  // A SIMD register's type says little about its lanes.
  return die.flag(DW_AT_GNU_vector) ? opaque("vector", element->size) : *element;
}

Type read_string(const Die& die) {
  const Offset length = die.constant(DW_AT_byte_size).value_or(0);
  if (length > 0 && !die.has(DW_AT_string_length))
    return named(Kind::character, fmt::format("character(len={})", length), length);
  return array_of(keep(named(Kind::character, "character", 1)), std::nullopt, 1);
}

// The standard's containers are told by their allocator, whichever library they come from.
void recognize_container(std::string_view name, Type& type) {
  const std::size_t allocator = name.find("allocator<");
  const std::string_view kind = name.substr(0, name.find('<'));
  constexpr std::array<std::string_view, 11> containers{
      "vector",   "basic_string", "deque",    "list",          "forward_list", "map",
      "multimap", "set",          "multiset", "unordered_map", "unordered_set"};
  if (allocator == name.npos || name.find("std::") > allocator ||
      std::find(containers.begin(), containers.end(), kind) == containers.end())
    return;
  type.holds_an_owner = type.owns_outside_memory = true;
  type.is_vector = kind == "vector" && !name.starts_with("vector<bool,");
  type.name = name.starts_with("basic_string<char,")
                  ? "std::string"
                  : fmt::format("std::{}>", name.substr(0, name.rfind(',', allocator)));
}

std::optional<Offset> offset_of(const Die& member) {
  if (const auto bits = member.constant(DW_AT_data_bit_offset)) return *bits / 8;
  if (const auto offset = member.constant(DW_AT_data_member_location)) return offset;
  const Expression old_style = member.expression(DW_AT_data_member_location);
  if (old_style.operations.size() == 1 && old_style.operations[0].atom == DW_OP_plus_uconst)
    return static_cast<Offset>(old_style.operations[0].number);
  return std::nullopt;  // A virtual base class.
}

// A member of unknown size, such as a descriptor or bit-field, may reach to the next one.
void stretch_unsized_members(Type& record) {
  for (std::size_t index = 0; index < record.members.size(); ++index) {
    DeclaredType::Member& member = record.members[index];
    if (as_type(member.type).is_size_known || member.type->kind == Kind::array) continue;
    Type stretched = as_type(member.type);
    const bool is_last = index + 1 == record.members.size();
    stretched.size = (is_last ? record.size : record.members[index + 1].offset) - member.offset;
    member.type = &keep(std::move(stretched));
  }
}

Type read_record(const Die& die, int depth) {
  Type type = opaque(spelled_name(die, "struct"), die.constant(DW_AT_byte_size));
  recognize_container(die.name(), type);
  if (!type.is_size_known) {
    // Clang describes a class only in the unit that defines its members.
    type.size = type.owns_outside_memory ? pointer_size : 0;
    type.is_vector = false;
    return type;
  }
  type.kind = Kind::record;
  for (const Die& child : die) {
    const bool is_base = child.tag() == DW_TAG_inheritance;
    if ((!is_base && child.tag() != DW_TAG_member) || child.has_own(DW_AT_declaration)) continue;
    const std::optional<Offset> offset = offset_of(child);
    const Type& part =
        child.has(DW_AT_bit_size) ? keep(opaque("bit-field")) : read_type(child.type(), depth + 1);
    if (!offset || *offset < 0 || *offset > type.size) return opaque(type.name, type.size);
    if (part.kind == Kind::record && part.members.empty()) continue;
    if (child.has(DW_AT_bit_size) && !type.members.empty() &&
        type.members.back().type->name == part.name) {
      type.members.back().name += fmt::format(", {}", child.name());  // They share bytes.
      continue;
    }
    type.members.push_back({std::string(child.name()), *offset, &part});
    type.leads_elsewhere |= part.leads_elsewhere;
    type.holds_an_owner |= part.holds_an_owner;
    type.is_polymorphic |= child.name().starts_with("_vptr") || (is_base && part.is_polymorphic);
  }
  std::stable_sort(type.members.begin(), type.members.end(),
                   [](const auto& left, const auto& right) { return left.offset < right.offset; });
  stretch_unsized_members(type);
  return type;
}

// Most typedefs, such as a container's value_type, say less than the type behind them.
const Type& read_typedef(const Die& die, int depth) {
  const Type& target = read_type(die.type(), depth + 1);
  const bool is_anonymous =
      target.name == "struct" || target.name == "union" || target.name == "enum";
  const bool is_well_known = die.name().ends_with("_t") || die.name().starts_with("MPI_");
  if (target.kind == Kind::array || (!is_anonymous && !is_well_known)) return target;
  Type renamed = target;
  renamed.name = die.name();
  return keep(std::move(renamed));
}

const Type& read_new_type(const Die& die, int depth) {
  if (die.has_own(DW_AT_signature)) return read_type(die.reference(DW_AT_signature), depth + 1);
  switch (die.tag()) {
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
      return read_type(die.type(), depth + 1);
    case DW_TAG_typedef:
      return read_typedef(die, depth);
    case DW_TAG_base_type:
      return keep(read_base(die));
    case DW_TAG_enumeration_type:
      return keep(read_enumeration(die));
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return keep(read_pointer(die, depth));
    case DW_TAG_array_type:
      return keep(read_array(die, depth));
    case DW_TAG_string_type:
      return keep(read_string(die));
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
      return keep(read_record(die, depth));
    case DW_TAG_union_type:
      return keep(opaque(spelled_name(die, "union"), die.constant(DW_AT_byte_size)));
    default:
      return keep(opaque("void"));
  }
}

const Type& read_type(const Die& die, int depth) {
  static Immortal<std::map<const void*, const Type*>> known;
  static const Type& unknown = keep(opaque("void"));
  if (!die || depth > max_die_depth) return unknown;
  // Until it is read the type is unknown, which ends the cycles that damage can make.
  const auto [entry, is_new] = known->try_emplace(die.identity(), &unknown);
  if (is_new) entry->second = &read_new_type(die, depth);
  return *entry->second;
}

}  // namespace

const Type& type_of(const Die& die) { return read_type(die, 0); }

std::vector<Die> dimensions_of(const Die& array) {
  constexpr std::size_t max_rank = 32;
  std::vector<Die> dimensions;
  for (const Die& child : array) {
    if (child.tag() != DW_TAG_subrange_type || dimensions.size() == max_rank) return {};
    dimensions.push_back(child);
  }
  if (array.language() != Language::fortran) std::reverse(dimensions.begin(), dimensions.end());
  return dimensions;
}

}  // namespace mpisan

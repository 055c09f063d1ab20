#include "sanitizer/debuginfo/die.h"

namespace mpisan {

std::string_view Die::linkage_name() const {
  const std::string_view standard = text(DW_AT_linkage_name);
  return standard.empty() ? text(DW_AT_MIPS_linkage_name) : standard;
}

Die Die::unit() const {
  Dwarf_Die unit;
  return *this && dwarf_diecu(&die_, &unit, nullptr, nullptr) != nullptr ? Die(unit) : Die();
}

Language Die::language() const {
  // Link-time optimisation puts the code in a unit of its own, apart from its source's.
  Die source = *this;
  for (int depth = 0; depth < max_die_depth && source.has_own(DW_AT_abstract_origin); ++depth)
    source = source.reference(DW_AT_abstract_origin);
  constexpr Offset cpp17 = 0x2a;
  constexpr Offset cpp20 = 0x2b;
  constexpr Offset fortran18 = 0x2d;
  switch (source.unit().constant(DW_AT_language).value_or(0)) {
    case 0:
      return Language::unknown;
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case cpp17:
    case cpp20:
      return Language::cpp;
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
    case fortran18:
      return Language::fortran;
    default:
      return Language::c;
  }
}

std::optional<Dwarf_Attribute> Die::attribute(unsigned name) const {
  Dwarf_Attribute found;
  if (!*this || dwarf_attr_integrate(&die_, name, &found) == nullptr) return std::nullopt;
  return found;
}

bool Die::flag(unsigned name) const {
  auto found = attribute(name);
  bool value = false;
  return found && dwarf_formflag(&*found, &value) == 0 && value;
}

std::string_view Die::text(unsigned name) const {
  auto found = attribute(name);
  const char* value = found ? dwarf_formstring(&*found) : nullptr;
  return value != nullptr ? value : "";
}

Die Die::reference(unsigned name) const {
  auto found = attribute(name);
  Dwarf_Die target;
  return found && dwarf_formref_die(&*found, &target) != nullptr ? Die(target) : Die();
}

std::optional<Offset> Die::constant(unsigned name) const {
  auto found = attribute(name);
  Dwarf_Word value = 0;
  if (!found || found->form == DW_FORM_sec_offset || found->form == DW_FORM_loclistx ||
      dwarf_formudata(&*found, &value) != 0)
    return std::nullopt;
  return static_cast<Offset>(value);
}

Expression Die::expression(unsigned name, std::optional<Address> file_address) const {
  auto found = attribute(name);
  if (!found) return {};
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  const bool exists =
      file_address ? dwarf_getlocation_addr(&*found, *file_address, &operations, &count, 1) == 1
                   : dwarf_getlocation(&*found, &operations, &count) == 0;
  return exists ? Expression{{operations, count}, *found} : Expression{};
}

Die Die::first_child() const {
  Dwarf_Die child;
  return *this && dwarf_child(&die_, &child) == 0 ? Die(child) : Die();
}

Die Die::next_sibling() const {
  Dwarf_Die sibling;
  return dwarf_siblingof(&die_, &sibling) == 0 && sibling.addr > die_.addr ? Die(sibling) : Die();
}

}  // namespace mpisan
